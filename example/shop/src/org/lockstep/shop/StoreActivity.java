package org.lockstep.shop;

import android.app.AlarmManager;
import android.app.AlertDialog;
import android.app.Dialog;
import android.app.DialogFragment;
import android.app.PendingIntent;
import android.content.Intent;
import android.net.Uri;
import android.os.Bundle;
import android.view.View;

public final class StoreActivity extends ShopActivity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.store);
  }

  public void showHours(View button) {
    // Planted in version 2: the button does nothing.
    if (Release.NUMBER == 1) {
      new Hours().show(getFragmentManager(), "hours");
    }
  }

  public void openWebsite(View button) {
    Intent website = new Intent(Intent.ACTION_VIEW, Uri.parse("https://example.org/shop"));
    // Planted: the manifest has no <queries>, so from level 30 no browser is visible.
    if (website.resolveActivity(getPackageManager()) != null) {
      startActivity(website);
    }
  }

  public void remindMe(View button) {
    // Planted: from level 31 a PendingIntent must say whether it is mutable.
    PendingIntent reopen =
        PendingIntent.getActivity(this, 0, new Intent(this, CatalogActivity.class), 0);
    long tomorrow = System.currentTimeMillis() + AlarmManager.INTERVAL_DAY;
    getSystemService(AlarmManager.class).set(AlarmManager.RTC, tomorrow, reopen);
    toast("We will remind you tomorrow");
  }

  public static final class Hours extends DialogFragment {
    @Override
    public Dialog onCreateDialog(Bundle state) {
      return new AlertDialog.Builder(getActivity())
          .setTitle("Opening hours")
          .setMessage("Monday to Saturday, 8:00 to 18:00")
          .setPositiveButton("Close", null)
          .create();
    }
  }
}
