package org.lockstep.looks;

public class Rating extends Page {
  public Rating() {
    super(R.layout.rating);
  }
}
