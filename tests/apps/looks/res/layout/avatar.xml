<!-- Planted: the padding is defined for level 29 and up only. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp"
    android:orientation="vertical">
  <ImageView android:id="@+id/avatar" android:layout_width="96dp" android:layout_height="96dp"
      android:src="@drawable/disc" android:padding="@dimen/avatar_padding" />
</LinearLayout>
