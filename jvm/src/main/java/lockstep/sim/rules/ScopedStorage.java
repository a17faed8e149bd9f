package lockstep.sim.rules;

import android.os.Build;
import lockstep.sim.link.Hooks;

/** What the app is told about its storage. The files in shared storage stay open to it. */
final class ScopedStorage extends Rule {
  /** From this level and target on, requestLegacyExternalStorage is ignored. */
  private static final int NO_OPT_OUT = 30;

  ScopedStorage() {
    super(
        "scoped-storage",
        Range.from(29, 29),
        "The app has scoped storage. From level and target 30, requestLegacyExternalStorage no"
            + " longer opts out.",
        "Keep files in the app's own folders, and reach shared ones through MediaStore or the"
            + " document picker.");
  }

  @Override
  void hook() {
    Hooks.on("android.os.Environment", "isExternalStorageLegacy", call -> isLegacy());
  }

  private boolean isLegacy() {
    boolean legacy =
        Math.min(Build.VERSION.SDK_INT, app.target) < NO_OPT_OUT
            && app.installed.application.hasRequestedLegacyExternalStorage();
    if (!legacy) {
      report();
    }
    return legacy;
  }
}
