<!-- Everything here differs between devices, and none of it is a bug. -->
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:padding="16dp">
  <LinearLayout android:layout_width="match_parent" android:layout_height="wrap_content"
      android:orientation="vertical">
    <TextClock android:layout_width="wrap_content" android:layout_height="wrap_content"
        android:format12Hour="h:mm:ss a" />
    <TextView android:id="@+id/lucky" android:layout_width="wrap_content" android:layout_height="wrap_content" />
    <TextView android:id="@+id/device" android:layout_width="wrap_content" android:layout_height="wrap_content" />
    <TextView android:layout_width="wrap_content" android:layout_height="wrap_content"
        android:text="@string/welcome" />
    <ProgressBar android:layout_width="wrap_content" android:layout_height="wrap_content" />
    <Switch android:id="@+id/wifi" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:text="Wi-Fi" />
    <EditText android:id="@+id/name" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:hint="Name" android:inputType="text" />
    <include layout="@layout/camera" />
    <LinearLayout android:id="@+id/feed" android:layout_width="match_parent" android:layout_height="wrap_content"
        android:orientation="vertical" />
  </LinearLayout>
</ScrollView>
