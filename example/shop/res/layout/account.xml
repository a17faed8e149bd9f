<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column">
    <TextView style="@style/Title" android:id="@+id/title" android:text="Hello, demo" />
    <TextView style="@style/Body" android:id="@+id/points" android:text="You have 120 loyalty points." />
    <CheckBox style="@style/Body" android:id="@+id/newsletter" android:text="Send me offers" android:minHeight="48dp" />
    <Button style="@style/Plain" android:id="@+id/sign_out" android:text="Sign out" android:onClick="signOut" />
  </LinearLayout>
</ScrollView>
