<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.lockstep.shop">
  <application android:label="Corner Shop" android:icon="@drawable/coffee" android:theme="@style/Shop"
      android:supportsRtl="true">
    <activity android:name=".CatalogActivity" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".ProductActivity" />
    <activity android:name=".CartActivity" />
    <activity android:name=".CheckoutActivity" />
    <activity android:name=".StoreActivity" />
    <activity android:name=".SignInActivity" />
    <activity android:name=".AccountActivity" />
  </application>
</manifest>
