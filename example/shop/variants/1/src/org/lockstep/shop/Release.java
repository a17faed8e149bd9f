package org.lockstep.shop;

final class Release {
  static final int NUMBER = 1;

  private Release() {}
}
