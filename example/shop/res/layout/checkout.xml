<!-- Planted: this page ignores insets, so from level 35 its button lies under the navigation bar. -->
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent" android:orientation="vertical">
  <ScrollView android:layout_width="match_parent" android:layout_height="0dp" android:layout_weight="1">
    <LinearLayout style="@style/Column" android:layout_marginTop="36dp">
      <TextView style="@style/Title" android:id="@+id/title" android:text="Checkout" />
      <TextView style="@style/Body" android:id="@+id/terms" android:text="We deliver tomorrow morning, and you pay at the door." />
    </LinearLayout>
  </ScrollView>
  <Button style="@style/Primary" android:id="@+id/place_order" android:text="Place order"
      android:onClick="placeOrder" android:background="@color/leaf" android:minHeight="48dp" />
</LinearLayout>
