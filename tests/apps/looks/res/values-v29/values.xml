<resources>
  <color name="badge">#ef6c00</color>
  <dimen name="avatar_padding">24dp</dimen>
</resources>
