package lockstep.sim.system;

/**
 * This level would not install the app. The message begins with Android's {@code INSTALL_} code.
 */
public final class InstallRefused extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InstallRefused(String message) {
    super(message);
  }
}
