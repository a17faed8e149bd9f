<!-- Planted: "left" and "end" are the same side in a right-to-left language. -->
<RelativeLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp">
  <TextView android:id="@+id/item" android:layout_width="wrap_content" android:layout_height="wrap_content"
      android:text="Coffee" android:layout_alignParentLeft="true" />
  <TextView android:id="@+id/amount" android:layout_width="wrap_content" android:layout_height="wrap_content"
      android:text="Paid" android:layout_alignParentEnd="true" />
</RelativeLayout>
