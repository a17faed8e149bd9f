package org.lockstep.hazards;

/** The harmless build, which stands for a fix of any of the variants. */
final class Hazard {
  private Hazard() {}

  static void setOff(String argument) {}
}
