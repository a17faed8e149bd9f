package org.lockstep.rules;

final class Twin {
  static final boolean FIXED = false;

  private Twin() {}
}
