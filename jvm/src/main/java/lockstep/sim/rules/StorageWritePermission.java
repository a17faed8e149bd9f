package lockstep.sim.rules;

import android.os.Build;
import java.io.File;
import lockstep.dex.Guards;

/** Before scoped storage, the permission decides how shared storage is mounted for the app. */
final class StorageWritePermission extends Rule {

  StorageWritePermission() {
    super(
        "storage-write-permission",
        Range.from(1, ANY_TARGET),
        "Without scoped storage, writing anywhere in shared storage fails unless"
            + " WRITE_EXTERNAL_STORAGE is granted.",
        "Request WRITE_EXTERNAL_STORAGE on levels up to 28, and use MediaStore from 29.");
  }

  @Override
  void enforce() {
    Guards.WRITE_REFUSALS.add(file -> isInForce() && refuses(file));
  }

  private boolean refuses(File file) {
    String path = app.sharedPath(file);
    boolean refused =
        path != null
            && app.hasLegacyStorage()
            && !app.holds("WRITE_EXTERNAL_STORAGE")
            && !(Build.VERSION.SDK_INT >= 30
                && (SharedFiles.isOpenToAnyApp(path) || app.holds("MANAGE_EXTERNAL_STORAGE")));
    if (refused) {
      report();
    }
    return refused;
  }
}
