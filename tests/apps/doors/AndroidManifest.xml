<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.lockstep.doors">
  <application android:label="Doors" android:theme="@android:style/Theme.Material.Light">
    <activity android:name=".Hall" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Hall$Linked" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.VIEW" />
        <category android:name="android.intent.category.DEFAULT" />
        <data android:scheme="doors" android:host="cellar" />
      </intent-filter>
    </activity>
    <activity android:name=".Hall$Shared" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.SEND" />
        <category android:name="android.intent.category.DEFAULT" />
        <data android:mimeType="text/plain" />
      </intent-filter>
      <!-- No way in: there is no file to open. -->
      <intent-filter>
        <action android:name="android.intent.action.VIEW" />
        <category android:name="android.intent.category.DEFAULT" />
        <data android:scheme="file" android:host="*" android:pathPattern=".*\\.door" />
      </intent-filter>
    </activity>
    <receiver android:name=".Hall$Bell" android:exported="true">
      <intent-filter>
        <action android:name="org.lockstep.doors.RING" />
      </intent-filter>
    </receiver>
  </application>
</manifest>
