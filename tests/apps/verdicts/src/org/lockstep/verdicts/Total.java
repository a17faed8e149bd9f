package org.lockstep.verdicts;

/** Is wrong on new levels. */
public class Total extends Page {
  @Override
  void build() {
    status.setText(!NEW ? "Total 12.50" : "Total 12.51");
  }
}
