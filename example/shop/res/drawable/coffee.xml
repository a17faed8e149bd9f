<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp" android:height="48dp" android:viewportWidth="48" android:viewportHeight="48">
  <path android:fillColor="#F3DFC4" android:pathData="M24,0a24,24 0 1,0 0,48a24,24 0 1,0 0,-48z" />
  <path android:fillColor="#6F4227" android:pathData="M12,17h20v10a8,8 0 0,1 -8,8h-4a8,8 0 0,1 -8,-8z" />
  <path android:fillColor="#6F4227" android:pathData="M32,19h2a5,5 0 0,1 0,10h-3v-2.5h3a2.5,2.5 0 0,0 0,-5h-2z" />
  <path android:fillColor="#B98A62" android:pathData="M17,9h2v6h-2zM25,9h2v6h-2z" />
</vector>
