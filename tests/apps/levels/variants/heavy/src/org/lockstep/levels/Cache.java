package org.lockstep.levels;

final class Cache {
  static long key;

  private Cache() {}

  static void fill() {
    // Planted: a second or more of work at every start, which the other build does without.
    long state = 1;
    for (int round = 0; round < 400_000_000; round++) {
      state = (state ^ state >>> 31) * 0x9e3779b97f4a7c15L;
    }
    key = state;
  }
}
