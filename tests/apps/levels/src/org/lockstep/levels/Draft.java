package org.lockstep.levels;

import android.app.AlertDialog;
import android.content.DialogInterface;

public class Draft extends Page implements DialogInterface.OnClickListener {
  /** Planted: from level 36 this is not called, and Back discards the draft without asking. */
  @Override
  public void onBackPressed() {
    new AlertDialog.Builder(this)
        .setMessage("Discard the draft?")
        .setPositiveButton("Discard", this)
        .show();
  }

  @Override
  public void onClick(DialogInterface dialog, int button) {
    finish();
  }
}
