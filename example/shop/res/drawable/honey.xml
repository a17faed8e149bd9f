<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp" android:height="48dp" android:viewportWidth="48" android:viewportHeight="48">
  <path android:fillColor="#FBEBBB" android:pathData="M24,0a24,24 0 1,0 0,48a24,24 0 1,0 0,-48z" />
  <path android:fillColor="#E09A14" android:pathData="M17,17h14l3,4v13a3,3 0 0,1 -3,3h-14a3,3 0 0,1 -3,-3v-13z" />
  <path android:fillColor="#7A4E12" android:pathData="M16,11h16v5h-16z" />
  <path android:fillColor="#FFF7E0" android:pathData="M18,24h12v8h-12z" />
</vector>
