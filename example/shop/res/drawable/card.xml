<shape xmlns:android="http://schemas.android.com/apk/res/android">
  <solid android:color="#FFFFFFFF" />
  <corners android:radius="14dp" />
</shape>
