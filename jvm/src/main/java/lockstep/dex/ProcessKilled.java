package lockstep.dex;

/** Unwinds a thread that is still running the code of a process that has ended. */
public final class ProcessKilled extends Error {
  private static final long serialVersionUID = 1;

  public ProcessKilled() {
    super("the app's process has ended", null, false, false);
  }
}
