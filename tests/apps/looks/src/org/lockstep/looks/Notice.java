package org.lockstep.looks;

public class Notice extends Page {
  public Notice() {
    super(R.layout.notice);
  }
}
