<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column">
    <TextView style="@style/Title" android:id="@+id/title" android:text="Your cart" />
    <TextView style="@style/Body" android:id="@+id/contents" />
    <TextView style="@style/Body" android:id="@+id/delivery" />
    <TextView style="@style/Strong" android:id="@+id/total" />
    <Button style="@style/Primary" android:id="@+id/checkout" android:text="Go to checkout" android:onClick="openCheckout" />
    <Button style="@style/Plain" android:id="@+id/empty" android:text="Empty the cart" android:onClick="emptyCart" />
  </LinearLayout>
</ScrollView>
