package org.lockstep.shop;

import android.os.Bundle;
import android.view.View;

public final class AccountActivity extends ShopActivity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.account);
  }

  public void signOut(View button) {
    session().edit().clear().apply();
    finish();
  }
}
