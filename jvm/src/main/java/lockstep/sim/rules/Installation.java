package lockstep.sim.rules;

import java.util.stream.Stream;
import lockstep.sim.system.InstalledPackage;
import lockstep.sim.system.SystemServer;

/** The app on its device, as the rules see it. */
final class Installation {
  final SystemServer system;
  final InstalledPackage installed;
  final String name;
  final int target;
  private ManifestElement manifest;

  Installation(SystemServer system) {
    this.system = system;
    installed = system.app();
    name = installed.name();
    target = installed.application.targetSdkVersion;
  }

  /** For what the framework's old parser does not read. */
  ManifestElement manifest() {
    if (manifest == null) {
      manifest = ManifestElement.ofApk(installed.application.sourceDir);
    }
    return manifest;
  }

  Stream<ManifestElement> components(String... tags) {
    return manifest().children("application").flatMap(application -> application.children(tags));
  }

  String className(ManifestElement component) {
    String written = component.get(android.R.attr.name);
    return written.startsWith(".")
        ? name + written
        : written.contains(".") ? written : name + "." + written;
  }

  boolean declares(String permission) {
    return installed.requestedPermissions.contains(permission);
  }
}
