package org.lockstep.shop;

import android.os.Bundle;
import android.view.View;
import java.util.List;

public final class CartActivity extends ShopActivity {
  private static final int DELIVERY_CENTS = 300;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.cart);
  }

  @Override
  protected void onResume() {
    super.onResume();
    showCart();
  }

  private void showCart() {
    List<Product> products = cart.products();
    int goods = 0;
    for (Product product : products) {
      goods += product.cents;
    }
    // Planted in version 2: delivery is charged twice.
    int total = goods + (Release.NUMBER == 2 ? 2 * DELIVERY_CENTS : DELIVERY_CENTS);
    setText(R.id.contents, "Goods (" + products.size() + "): " + Product.money(goods));
    setText(R.id.delivery, "Delivery: " + Product.money(DELIVERY_CENTS));
    setText(R.id.total, "Total: " + Product.money(total));
  }

  public void openCheckout(View button) {
    open(CheckoutActivity.class);
  }

  public void emptyCart(View button) {
    cart.empty();
    showCart();
  }
}
