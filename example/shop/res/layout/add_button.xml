<Button xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Primary"
    android:id="@+id/add_to_cart" android:text="Add to cart" android:onClick="addToCart" />
