<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.lockstep.ktor">
  <uses-permission android:name="android.permission.INTERNET" />
  <application android:label="Ktor" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Home" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
  </application>
</manifest>
