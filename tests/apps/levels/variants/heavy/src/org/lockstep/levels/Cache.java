package org.lockstep.levels;

final class Cache {
  static byte[] pictures;

  private Cache() {}

  static void fill() {
    // Planted: 150 MB that the other build does without.
    pictures = new byte[150 << 20];
  }
}
