<resources>
  <style name="Looks" parent="android:Theme.Material.Light" />
  <color name="badge">#808080</color>
  <dimen name="avatar_padding">0dp</dimen>
  <string name="agree">I agree</string>
  <string name="rate">Rate this app</string>
  <string name="welcome">Welcome 🎉</string>
  <string name="terms">Orders are packed on the day that they are placed, and sent on the next working day.
    Goods can be returned within thirty days, unopened and with their receipt.
    Prices include tax. Delivery is free for orders of three bags or more.
    We keep your address only for as long as it takes to deliver your order.
    Gift cards never expire, and can be spent in the shop as well as in this app.
    Ask us if anything here is unclear, by letter or at the counter.</string>
</resources>
