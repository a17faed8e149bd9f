<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.lockstep.looks">
  <uses-permission android:name="android.permission.CAMERA" />
  <application android:label="Looks" android:theme="@style/Looks" android:supportsRtl="true">
    <activity android:name=".Home" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Terms" />
    <activity android:name=".Banner" />
    <activity android:name=".Notice" />
    <activity android:name=".Badge" />
    <activity android:name=".Avatar" />
    <activity android:name=".Receipt" />
    <activity android:name=".Rating" />
    <activity android:name=".Toolbox" />
    <activity android:name=".Price" />
    <activity android:name=".Counter" />
    <activity android:name=".Brand" />
    <activity android:name=".Harmless" />
    <activity android:name=".Contacts" />
  </application>
</manifest>
