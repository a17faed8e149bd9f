package org.lockstep.shop;

import android.os.Bundle;
import android.view.View;

public final class CheckoutActivity extends ShopActivity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.checkout);
  }

  public void placeOrder(View button) {
    cart.empty();
    toast("Thank you for your order");
    finish();
  }
}
