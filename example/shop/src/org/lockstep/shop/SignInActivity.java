package org.lockstep.shop;

import android.os.Bundle;
import android.view.View;
import android.widget.TextView;

public final class SignInActivity extends ShopActivity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.sign_in);
  }

  public void signIn(View button) {
    if (typed(R.id.user).equals("demo") && typed(R.id.password).equals("lockstep")) {
      session().edit().putString("user", "demo").apply();
      open(AccountActivity.class);
      finish();
    } else {
      toast("Wrong user name or password");
    }
  }

  private String typed(int field) {
    return this.<TextView>findViewById(field).getText().toString();
  }
}
