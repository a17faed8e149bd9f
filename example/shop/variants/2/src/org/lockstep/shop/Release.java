package org.lockstep.shop;

final class Release {
  static final int NUMBER = 2;

  private Release() {}
}
