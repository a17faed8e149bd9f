<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp" android:height="48dp" android:viewportWidth="48" android:viewportHeight="48">
  <path android:fillColor="#DCEBD5" android:pathData="M24,0a24,24 0 1,0 0,48a24,24 0 1,0 0,-48z" />
  <path android:fillColor="#3E8A4F" android:pathData="M13,34c0,-14 8,-21 23,-21c0,15 -7,23 -21,23z" />
  <path android:fillColor="#DCEBD5" android:pathData="M14,36l14,-16l1,1l-14,16z" />
</vector>
