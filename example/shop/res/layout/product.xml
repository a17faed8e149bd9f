<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Page">
  <LinearLayout style="@style/Column">
    <ImageView style="@style/Wide" android:id="@+id/picture" android:layout_height="160dp"
        android:layout_marginBottom="20dp" android:contentDescription="Product picture" />
    <TextView style="@style/Title" android:id="@+id/name" />
    <TextView style="@style/Strong" android:id="@+id/price" />
    <TextView style="@style/Body" android:id="@+id/description" />
    <CheckBox style="@style/Body" android:id="@+id/gift_wrap" android:text="Gift wrap" android:minHeight="48dp" />
    <include layout="@layout/add_button" />
    <Button style="@style/Plain" android:id="@+id/zoom" android:text="Enlarge picture" android:onClick="enlargePicture" />
  </LinearLayout>
</ScrollView>
