<resources>
  <color name="slogan">#e53935</color>
</resources>
