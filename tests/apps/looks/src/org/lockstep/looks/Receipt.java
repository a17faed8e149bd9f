package org.lockstep.looks;

public class Receipt extends Page {
  public Receipt() {
    super(R.layout.receipt);
  }
}
