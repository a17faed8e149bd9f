package lockstep.sim.rules;

import java.util.List;
import java.util.zip.ZipException;
import lockstep.dex.Guards;
import lockstep.sim.link.Reflect;

/** As in SafeZipPathValidatorCallback. */
final class ZipPaths extends Rule {
  /** The process that has put its own check, or none, in the place of Android's. */
  private volatile int exemptPid;

  ZipPaths() {
    super(
        "zip-paths",
        Range.from(34, 34),
        "Reading an archive throws ZipException if a path in it begins with / or holds \"..\".",
        "Catch it, and refuse such archives. ZipPathValidator.setCallback can allow them.");
  }

  @Override
  void hook() {
    for (String method : List.of("clearCallback", "setCallback")) {
      on(
          "dalvik.system.ZipPathValidator",
          method,
          call -> {
            exemptPid = app.system.process().pid();
            return null;
          });
    }
  }

  @Override
  void enforce() {
    Guards.onZipEntry =
        path -> {
          boolean escapes = path.startsWith("/") || List.of(path.split("/")).contains("..");
          if (isInForce() && escapes && exemptPid != app.system.process().pid()) {
            report();
            throw Reflect.rethrow(new ZipException("Invalid zip entry path: " + path));
          }
        };
  }
}
