package org.lockstep.hazards;

final class Hazard {
  private static volatile long turns;

  private Hazard() {}

  static void setOff(String argument) {
    while (turns >= 0) {
      turns = (turns + 1) % 1000;
    }
  }
}
