<resources>
  <color name="paper">#FFFAF5EC</color>
  <color name="ink">#FF2B2118</color>
  <color name="faint">#FF6B5D4F</color>
  <color name="leaf">#FF1F6B4A</color>

  <style name="Shop" parent="android:Theme.Material.Light.NoActionBar">
    <item name="android:windowBackground">@color/paper</item>
    <item name="android:statusBarColor">@color/paper</item>
    <item name="android:windowLightStatusBar">true</item>
    <item name="android:colorAccent">@color/leaf</item>
  </style>

  <!-- A page scrolls, and keeps clear of the system bars. -->
  <style name="Page">
    <item name="android:layout_width">match_parent</item>
    <item name="android:layout_height">match_parent</item>
    <item name="android:fitsSystemWindows">true</item>
  </style>
  <style name="Wide">
    <item name="android:layout_width">match_parent</item>
    <item name="android:layout_height">wrap_content</item>
  </style>
  <style name="Column" parent="Wide">
    <item name="android:orientation">vertical</item>
    <item name="android:padding">20dp</item>
  </style>
  <style name="Body" parent="Wide">
    <item name="android:layout_marginBottom">10dp</item>
    <item name="android:textAlignment">viewStart</item>
    <item name="android:textColor">@color/faint</item>
    <item name="android:textSize">16sp</item>
  </style>
  <style name="Strong" parent="Body">
    <item name="android:textColor">@color/ink</item>
    <item name="android:textSize">19sp</item>
    <item name="android:textStyle">bold</item>
  </style>
  <style name="Title" parent="Strong">
    <item name="android:textSize">28sp</item>
  </style>
  <style name="Plain" parent="Wide">
    <item name="android:layout_marginTop">6dp</item>
    <item name="android:backgroundTint">#FFEADFCB</item>
    <item name="android:textAllCaps">false</item>
    <item name="android:textColor">@color/ink</item>
    <item name="android:textSize">16sp</item>
  </style>
  <style name="Primary" parent="Plain">
    <item name="android:backgroundTint">@color/leaf</item>
    <item name="android:textColor">#FFFFFFFF</item>
  </style>
</resources>
