<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column">
    <TextView style="@style/Title" android:id="@+id/title" android:text="Corner Shop" />
    <TextClock style="@style/Body" android:id="@+id/clock" android:format12Hour="EEEE h:mm:ss a"
        android:format24Hour="EEEE H:mm:ss" />
    <TextView style="@style/Body" android:id="@+id/visitors" />
    <LinearLayout style="@style/Wide" android:id="@+id/products" android:orientation="vertical" />
    <Button style="@style/Primary" android:id="@+id/cart" android:text="Cart" android:onClick="openCart" />
    <Button style="@style/Plain" android:id="@+id/store" android:text="Our store" android:onClick="openStore" />
    <Button style="@style/Plain" android:id="@+id/account" android:text="Account" android:onClick="openAccount" />
  </LinearLayout>
</ScrollView>
