package org.lockstep.looks;

public class Brand extends Page {
  public Brand() {
    super(R.layout.brand);
  }
}
