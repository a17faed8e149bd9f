<!-- Each activity goes wrong on some API levels, in a way that a user would see. Build it with target 36. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.lockstep.levels">
  <uses-permission android:name="android.permission.READ_EXTERNAL_STORAGE" />
  <application android:label="Levels" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Home" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Queue" />
    <activity android:name=".Sync" />
    <activity android:name=".Draft" />
    <activity android:name=".Attach" />
    <activity android:name=".Tip" android:theme="@android:style/Theme.Material.Light.Dialog" android:screenOrientation="portrait" />
  </application>
</manifest>
