package org.lockstep.looks;

public class Banner extends Page {
  public Banner() {
    super(R.layout.banner);
  }
}
