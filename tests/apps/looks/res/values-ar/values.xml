<resources>
  <string name="agree">أوافق</string>
  <string name="rate">يرجى تقييم هذا التطبيق في المتجر ومشاركة رأيك معنا</string>
  <string name="welcome">مرحبا 🎉</string>
</resources>
