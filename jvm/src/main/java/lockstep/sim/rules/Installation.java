package lockstep.sim.rules;

import android.content.ComponentName;
import android.os.Build;
import java.io.File;
import java.util.stream.Stream;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.Network;
import lockstep.sim.system.InstalledPackage;
import lockstep.sim.system.SystemServer;

/** The app on its device, as the rules see it. */
final class Installation {
  final SystemServer system;
  final Network network;
  final CompatChanges compatChanges;
  final InstalledPackage installed;
  final String name;
  final int target;
  private ManifestElement manifest;

  Installation(SystemServer system, Network network, CompatChanges compatChanges) {
    this.compatChanges = compatChanges;
    this.network = network;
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

  /** Whether any of these permissions of Android's, given by their short names, is granted. */
  boolean holds(String... permissions) {
    return Stream.of(permissions)
        .anyMatch(each -> system.permissions().isGranted("android.permission." + each));
  }

  /** Whether both the level and the app's target have reached this one. */
  boolean reaches(int level) {
    return Math.min(Build.VERSION.SDK_INT, target) >= level;
  }

  /** Crashes the app from outside, as ActivityManagerService.crashApplication does. */
  void crash(String message) {
    system
        .binders()
        .post(
            0,
            () -> {
              try {
                throw (RuntimeException)
                    Reflect.create(Class.forName("android.app.RemoteServiceException"), message);
              } catch (ClassNotFoundException e) {
                throw new LinkageError("RemoteServiceException", e);
              }
            });
  }

  /** The path of a file within shared storage, or null if the file is the app's own. */
  String sharedPath(File file) {
    return SharedFiles.outsideOwnFolders(system.storage().shared(), name, file);
  }

  /** From level and target 30, requestLegacyExternalStorage is ignored. */
  boolean hasLegacyStorage() {
    return !reaches(29)
        || !reaches(30) && installed.application.hasRequestedLegacyExternalStorage();
  }

  /** The types that the manifest gives a service. */
  int foregroundTypes(ComponentName service) {
    return installed.services.stream()
        .filter(each -> each.name().equals(service))
        .mapToInt(each -> each.info().getForegroundServiceType())
        .findFirst()
        .orElse(0);
  }

  boolean declares(String permission) {
    return installed.requestedPermissions.contains(permission);
  }
}
