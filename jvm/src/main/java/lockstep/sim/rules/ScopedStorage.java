package lockstep.sim.rules;

import android.os.Build;
import java.io.File;
import lockstep.dex.Guards;

/** What the app is told about its storage, and where in shared storage it can write by path. */
final class ScopedStorage extends Rule {

  ScopedStorage() {
    super(
        "scoped-storage",
        Range.from(29, 29),
        "The app cannot write to shared storage by path, except from level 30 in the standard"
            + " folders. From level and target 30, requestLegacyExternalStorage no longer opts"
            + " out.",
        "Keep files in the app's own folders, and reach shared ones through MediaStore or the"
            + " document picker.");
  }

  @Override
  void hook() {
    on("android.os.Environment", "isExternalStorageLegacy", call -> !isScoped());
    answerWhileSuspended("android.os.Environment", "isExternalStorageLegacy", true);
  }

  @Override
  void enforce() {
    Guards.WRITE_REFUSALS.add(file -> isInForce() && refuses(file));
  }

  private boolean refuses(File file) {
    String path = app.sharedPath(file);
    return path != null
        && !(Build.VERSION.SDK_INT >= 30
            && (SharedFiles.isOpenToAnyApp(path) || app.holds("MANAGE_EXTERNAL_STORAGE")))
        && isScoped();
  }

  private boolean isScoped() {
    if (!app.hasLegacyStorage()) {
      report();
    }
    return !app.hasLegacyStorage();
  }
}
