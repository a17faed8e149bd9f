package org.lockstep.hazards;

/** Crashes on another thread, and only once something has been typed. */
final class Hazard {
  private Hazard() {}

  static void setOff(final String argument) {
    new Thread() {
      @Override
      public void run() {
        if (!argument.isEmpty()) {
          throw new IllegalStateException("cannot save " + argument);
        }
      }
    }.start();
  }
}
