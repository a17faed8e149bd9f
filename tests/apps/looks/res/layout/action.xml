<!-- One button, and the text that it changes. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp"
    android:orientation="vertical">
  <TextView android:id="@+id/result" android:layout_width="wrap_content" android:layout_height="wrap_content"
      android:text="Ready" />
  <Button android:id="@+id/go" android:layout_width="wrap_content" android:layout_height="wrap_content"
      android:text="Go" />
</LinearLayout>
