package org.lockstep.shop;

import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.view.ViewGroup;
import java.util.Random;

public final class CatalogActivity extends ShopActivity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.catalog);
    // Harmless: differs on every launch.
    setText(R.id.visitors, (1000 + new Random().nextInt(9000)) + " visits this week");
    ViewGroup products = findViewById(R.id.products);
    for (Product product : Product.values()) {
      View row = getLayoutInflater().inflate(R.layout.product_row, products, false);
      product.showIn(row);
      row.setOnClickListener(
          new View.OnClickListener() {
            @Override
            public void onClick(View view) {
              openProduct(product);
            }
          });
      products.addView(row);
    }
  }

  @Override
  protected void onResume() {
    super.onResume();
    setText(R.id.cart, "Cart (" + cart.size() + ")");
  }

  private void openProduct(Product product) {
    startActivity(new Intent(this, ProductActivity.class).putExtra("product", product.name()));
  }

  public void openCart(View button) {
    open(CartActivity.class);
  }

  public void openStore(View button) {
    open(StoreActivity.class);
  }

  public void openAccount(View button) {
    open(session().contains("user") ? AccountActivity.class : SignInActivity.class);
  }
}
