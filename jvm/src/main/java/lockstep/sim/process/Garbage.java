package lockstep.sim.process;

/**
 * Frees what ended processes have left. The JVM would rather grow its heap to the limit, and the
 * native memory of dead views and the classes of dead processes go only in a full collection.
 */
final class Garbage {
  /** Somewhat more than the young generation, which fills and empties by itself. */
  private static final long WORTH_COLLECTING = 64 << 20;

  private long usedAfterCollecting;

  void collectIfPlenty() {
    if (usedAfterCollecting == 0) {
      usedAfterCollecting = used();
    } else if (used() > usedAfterCollecting + WORTH_COLLECTING) {
      System.gc();
      usedAfterCollecting = used();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
