<!-- Planted: on a narrow screen the first two leave almost no room for the third. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp"
    android:orientation="horizontal">
  <ImageButton android:id="@+id/pen" android:layout_width="140dp" android:layout_height="48dp"
      android:contentDescription="Pen" android:src="@drawable/disc" />
  <ImageButton android:id="@+id/brush" android:layout_width="140dp" android:layout_height="48dp"
      android:contentDescription="Brush" android:src="@drawable/disc" />
  <ImageButton android:id="@+id/eraser" android:layout_width="match_parent" android:layout_height="48dp"
      android:contentDescription="Eraser" android:src="@drawable/disc" />
</LinearLayout>
