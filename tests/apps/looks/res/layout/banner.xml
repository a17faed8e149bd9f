<!-- Planted: the height is in dp and the text in sp, so a large font is cut off. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp"
    android:orientation="vertical">
  <TextView android:id="@+id/banner" android:layout_width="match_parent" android:layout_height="22dp"
      android:text="Summer sale" android:textSize="16sp" />
</LinearLayout>
