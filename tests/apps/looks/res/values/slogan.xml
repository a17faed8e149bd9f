<resources>
  <color name="slogan">#2e9d32</color>
</resources>
