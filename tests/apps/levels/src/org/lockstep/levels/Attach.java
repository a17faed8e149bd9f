package org.lockstep.levels;

import android.Manifest;
import android.app.AlertDialog;
import android.content.pm.PackageManager;
import android.view.View;

public class Attach extends Page {
  public Attach() {
    super("Choose a photo");
  }

  @Override
  public void onClick(View button) {
    // Planted: from level 33 this is refused with no prompt, so the button does nothing.
    requestPermissions(new String[] {Manifest.permission.READ_EXTERNAL_STORAGE}, 0);
  }

  @Override
  public void onRequestPermissionsResult(int request, String[] permissions, int[] results) {
    if (results.length > 0 && results[0] == PackageManager.PERMISSION_GRANTED) {
      new AlertDialog.Builder(this).setMessage("There are no photos yet.").show();
    }
  }
}
