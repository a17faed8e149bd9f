<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column">
    <TextView style="@style/Title" android:id="@+id/title" android:text="Sign in" />
    <EditText style="@style/Wide" android:id="@+id/user" android:hint="User name" android:inputType="text" />
    <EditText style="@style/Wide" android:id="@+id/password" android:hint="Password" android:inputType="textPassword" />
    <Button style="@style/Primary" android:id="@+id/sign_in" android:text="Sign in" android:onClick="signIn" />
  </LinearLayout>
</ScrollView>
