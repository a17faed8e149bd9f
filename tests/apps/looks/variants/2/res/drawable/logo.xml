<shape xmlns:android="http://schemas.android.com/apk/res/android" android:shape="oval">
  <solid android:color="#00000000" />
  <size android:width="24dp" android:height="24dp" />
</shape>
