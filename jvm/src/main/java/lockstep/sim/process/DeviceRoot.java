package lockstep.sim.process;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The name under which an app knows its device's folder. Apps show paths, so where the system
 * allows, it is one that is the same on every device.
 */
public final class DeviceRoot {
  private static final Path ALIAS = Path.of("/proc/self/cwd");
  private static final String REAL = Path.of("").toAbsolutePath().toString();

  private static final Path PATH = Files.isDirectory(ALIAS) ? ALIAS : Path.of(REAL);

  /** Holds all that outlives a process. */
  public static final Path DATA = PATH.resolve("data");

  private DeviceRoot() {}

  static String asKnownToApp(String canonicalPath) {
    return canonicalPath.startsWith(REAL)
        ? PATH + canonicalPath.substring(REAL.length())
        : canonicalPath;
  }
}
