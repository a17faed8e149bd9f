package org.lockstep.looks;

public class Toolbox extends Page {
  public Toolbox() {
    super(R.layout.toolbox);
  }
}
