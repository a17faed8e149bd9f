<!-- Declares no permission, and opts in to predictive back. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.lockstep.rules">
  <application android:label="Rules" android:theme="@android:style/Theme.Material.Light.NoActionBar"
      android:requestLegacyExternalStorage="true" android:enableOnBackInvokedCallback="true">
    <activity android:name=".Cases" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Screens$Closing" />
    <activity android:name=".Screens$Footer" />
    <activity android:name=".Screens$Draft" />
    <activity android:name=".Screens$Overlay" android:theme="@android:style/Theme.Translucent" android:screenOrientation="portrait" />
    <activity android:name=".Screens$Turning" android:theme="@android:style/Theme.Translucent" />
    <service android:name=".Foreground" />
    <service android:name=".Foreground$Sync" android:foregroundServiceType="dataSync" />
    <receiver android:name=".Receiver" android:exported="false">
      <intent-filter><action android:name="org.lockstep.rules.PING" /></intent-filter>
    </receiver>
  </application>
</manifest>
