<!-- Planted in variant 2: another colour, and a picture that is lost. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp"
    android:orientation="vertical">
  <TextView android:id="@+id/slogan" android:layout_width="wrap_content" android:layout_height="wrap_content"
      android:text="Fresh every day" android:textColor="@color/slogan" android:textSize="20sp" />
  <ImageView android:id="@+id/logo" android:layout_width="96dp" android:layout_height="96dp"
      android:src="@drawable/logo" />
</LinearLayout>
