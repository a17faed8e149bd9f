package org.lockstep.looks;

public class Terms extends Page {
  public Terms() {
    super(R.layout.terms);
  }
}
