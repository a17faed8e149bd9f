package org.lockstep.shop;

import android.content.ClipboardManager;
import android.os.Bundle;
import android.view.View;

public final class CheckoutActivity extends ShopActivity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.checkout);
    if (Release.NUMBER == 2) {
      // Planted in version 2: a look at the clipboard, which --coverage names.
      getSystemService(ClipboardManager.class).getPrimaryClip();
    }
  }

  public void placeOrder(View button) {
    cart.empty();
    toast("Thank you for your order");
    finish();
  }
}
