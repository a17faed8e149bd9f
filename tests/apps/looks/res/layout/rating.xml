<!-- Planted: the width fits the English words and not their translation. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp"
    android:orientation="vertical">
  <TextView android:id="@+id/rate" android:layout_width="150dp" android:layout_height="wrap_content"
      android:text="@string/rate" android:singleLine="true" android:ellipsize="end" android:textSize="14dp" />
</LinearLayout>
