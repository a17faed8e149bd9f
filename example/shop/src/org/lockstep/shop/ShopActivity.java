package org.lockstep.shop;

import android.app.Activity;
import android.content.Intent;
import android.content.SharedPreferences;
import android.widget.TextView;
import android.widget.Toast;

abstract class ShopActivity extends Activity {
  final Cart cart = new Cart(this);

  @Override
  protected void onDestroy() {
    cart.close();
    super.onDestroy();
  }

  void open(Class<? extends Activity> screen) {
    startActivity(new Intent(this, screen));
  }

  void setText(int id, String text) {
    this.<TextView>findViewById(id).setText(text);
  }

  void toast(String text) {
    Toast.makeText(this, text, Toast.LENGTH_SHORT).show();
  }

  SharedPreferences session() {
    return getSharedPreferences("session", MODE_PRIVATE);
  }
}
