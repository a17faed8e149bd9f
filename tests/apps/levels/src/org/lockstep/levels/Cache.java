package org.lockstep.levels;

final class Cache {
  private Cache() {}

  static void fill() {}
}
