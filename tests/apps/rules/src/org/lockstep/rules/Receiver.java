package org.lockstep.rules;

import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;

public final class Receiver extends BroadcastReceiver {
  @Override
  public void onReceive(Context context, Intent intent) {}
}
