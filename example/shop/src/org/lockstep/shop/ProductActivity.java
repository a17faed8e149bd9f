package org.lockstep.shop;

import android.os.Build;
import android.os.Bundle;
import android.view.HapticFeedbackConstants;
import android.view.View;

public final class ProductActivity extends ShopActivity {
  private Product product;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.product);
    product = Product.valueOf(getIntent().getStringExtra("product"));
    product.showIn(getWindow().getDecorView());
    setText(R.id.description, product.description);
    if (Release.NUMBER == 2) {
      // Planted in version 2: a control vanishes.
      findViewById(R.id.gift_wrap).setVisibility(View.GONE);
    }
  }

  public void addToCart(View button) {
    cart.add(product);
    toast("Added to your cart");
    // Planted: a branch that no screen shows, and that --coverage names.
    if (Build.VERSION.SDK_INT >= 30) {
      buzzToConfirm(button);
    } else {
      buzzLikeKey(button);
    }
  }

  private void buzzToConfirm(View button) {
    button.performHapticFeedback(HapticFeedbackConstants.CONFIRM);
  }

  private void buzzLikeKey(View button) {
    button.performHapticFeedback(HapticFeedbackConstants.VIRTUAL_KEY);
  }

  public void enlargePicture(View button) {
    // Planted: getCurrentWindowMetrics came with level 30.
    int width = getWindowManager().getCurrentWindowMetrics().getBounds().width();
    View picture = findViewById(R.id.picture);
    picture.getLayoutParams().height = width * 2 / 3;
    picture.requestLayout();
  }
}
