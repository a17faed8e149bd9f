<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column">
    <TextView style="@style/Title" android:id="@+id/title" android:text="Our store" />
    <TextView style="@style/Body" android:id="@+id/address" android:text="12 Market Lane, by the fountain" />
    <TextView style="@style/Body" android:id="@+id/queue" android:text="Checking how long the queue is" />
    <ProgressBar style="@style/Wide" android:id="@+id/spinner" android:layout_marginBottom="10dp" />
    <Button style="@style/Plain" android:id="@+id/hours" android:text="Opening hours" android:onClick="showHours" />
    <Button style="@style/Plain" android:id="@+id/website" android:text="Visit our website" android:onClick="openWebsite" />
    <Button style="@style/Plain" android:id="@+id/remind" android:text="Remind me tomorrow" android:onClick="remindMe" />
  </LinearLayout>
</ScrollView>
