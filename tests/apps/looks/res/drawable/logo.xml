<shape xmlns:android="http://schemas.android.com/apk/res/android" android:shape="oval">
  <solid android:color="#2e7d32" />
  <size android:width="24dp" android:height="24dp" />
</shape>
