<!-- Harmless: the same button under a new id. -->
<Button xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Primary"
    android:id="@+id/add_to_basket" android:text="Add to cart" android:onClick="addToCart" />
