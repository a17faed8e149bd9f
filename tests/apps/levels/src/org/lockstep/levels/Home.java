package org.lockstep.levels;

import android.content.Intent;
import android.os.Build;
import android.os.Bundle;
import android.os.SystemClock;
import android.util.Log;
import android.view.View;
import android.widget.Button;

/** Opens each of the other activities. */
public class Home extends Page {
  public Home() {
    super("Queue", "Sync", "Draft", "Attach", "Tip");
  }

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    Cache.fill();
    Log.w("Account", "No sign-in for " + new Object() + " at " + SystemClock.uptimeMillis());
    if (Build.VERSION.SDK_INT >= 33) {
      Log.w("Account", "No photo for user " + SystemClock.uptimeMillis());
    }
  }

  @Override
  public void onClick(View button) {
    String page = "org.lockstep.levels." + ((Button) button).getText();
    startActivity(new Intent().setClassName(this, page));
  }
}
