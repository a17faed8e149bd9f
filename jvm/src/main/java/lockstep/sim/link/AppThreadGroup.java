package lockstep.sim.link;

/** Threads inherit their group, which is how the app's are told from the JVM's. */
public final class AppThreadGroup extends ThreadGroup {
  private volatile Thread.UncaughtExceptionHandler handler = super::uncaughtException;

  public AppThreadGroup() {
    super("main");
  }

  /** Unlike the default handler, this one cannot be replaced by the app. */
  public void onUncaught(Thread.UncaughtExceptionHandler handler) {
    this.handler = handler;
  }

  @Override
  public void uncaughtException(Thread thread, Throwable thrown) {
    handler.uncaughtException(thread, thrown);
  }
}
