package org.lockstep.looks;

public class Avatar extends Page {
  public Avatar() {
    super(R.layout.avatar);
  }
}
