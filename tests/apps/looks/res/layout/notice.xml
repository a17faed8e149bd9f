<!-- Planted: the text is black whatever the theme. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp"
    android:orientation="vertical">
  <TextView android:id="@+id/heading" android:layout_width="wrap_content" android:layout_height="wrap_content"
      android:text="Notice" />
  <TextView android:id="@+id/notice" android:layout_width="wrap_content" android:layout_height="wrap_content"
      android:text="Closed on Sundays" android:textColor="#000000" />
</LinearLayout>
