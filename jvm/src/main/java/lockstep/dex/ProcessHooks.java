package lockstep.dex;

/** What an app's code asks of its process, and must not get from the JVM that it shares with us. */
public interface ProcessHooks {
  /** The device's wall clock. */
  long currentTimeMillis();

  /** The monotonic clock. The JVM's by default, since its locks and executors wait by that one. */
  default long nanoTime() {
    return System.nanoTime();
  }

  /** The app asked to exit. When this returns, the calling thread gets {@link ProcessKilled}. */
  void exit(int status);

  /** The app asked for a process to be killed, which is nearly always its own. */
  void killProcess(int pid);
}
