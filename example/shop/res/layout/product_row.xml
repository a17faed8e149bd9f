<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Wide" android:id="@+id/product"
    android:layout_marginBottom="10dp" android:background="@drawable/card" android:gravity="center_vertical"
    android:padding="14dp">
  <ImageView android:id="@+id/picture" android:layout_width="56dp" android:layout_height="56dp"
      android:layout_marginEnd="14dp" android:importantForAccessibility="no" />
  <LinearLayout style="@style/Wide" android:orientation="vertical">
    <TextView style="@style/Strong" android:id="@+id/name" android:layout_marginBottom="2dp" />
    <TextView style="@style/Body" android:id="@+id/price" android:layout_marginBottom="0dp" />
  </LinearLayout>
</LinearLayout>
