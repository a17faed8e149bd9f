package org.lockstep.levels;

import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.view.View;

public class Sync extends Page {
  public Sync() {
    super("Watch");
  }

  @Override
  public void onClick(View button) {
    BroadcastReceiver receiver =
        new BroadcastReceiver() {
          @Override
          public void onReceive(Context context, Intent intent) {}
        };
    // Planted: from level 34 this needs an export flag.
    registerReceiver(receiver, new IntentFilter("org.lockstep.levels.SYNCED"));
    unregisterReceiver(receiver);
  }
}
