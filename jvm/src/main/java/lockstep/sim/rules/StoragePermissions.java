package lockstep.sim.rules;

import android.Manifest;

/** As in the permission controller's StorageGrantBehavior. Lower targets still get a dialog. */
final class StoragePermissions extends Rule {
  StoragePermissions() {
    super(
        "storage-permissions",
        Range.from(33, 33),
        "A request for READ_EXTERNAL_STORAGE or WRITE_EXTERNAL_STORAGE is denied, with no dialog.",
        "Ask for READ_MEDIA_IMAGES, READ_MEDIA_VIDEO or READ_MEDIA_AUDIO, or use the photo"
            + " picker.");
  }

  @Override
  void enforce() {
    app.system.permissions().denyWithoutAsking(permission -> isInForce() && denies(permission));
  }

  private boolean denies(String permission) {
    boolean retired =
        permission.equals(Manifest.permission.READ_EXTERNAL_STORAGE)
            || permission.equals(Manifest.permission.WRITE_EXTERNAL_STORAGE);
    if (retired) {
      report();
    }
    return retired;
  }
}
