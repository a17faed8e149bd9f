<Button xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/take_photo"
    android:layout_width="wrap_content" android:layout_height="wrap_content" android:onClick="askForCamera"
    android:text="Take a photo" />
