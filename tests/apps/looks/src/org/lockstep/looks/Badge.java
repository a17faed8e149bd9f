package org.lockstep.looks;

public class Badge extends Page {
  public Badge() {
    super(R.layout.badge);
  }
}
