<!-- Planted: the page does not scroll, so a large font pushes the button out. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp"
    android:orientation="vertical">
  <TextView android:id="@+id/terms" android:layout_width="match_parent" android:layout_height="wrap_content"
      android:text="@string/terms" android:textSize="16sp" />
  <Button android:id="@+id/agree" android:layout_width="wrap_content" android:layout_height="wrap_content"
      android:text="@string/agree" />
</LinearLayout>
