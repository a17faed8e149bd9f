package org.lockstep.looks;

import android.os.Bundle;
import android.view.View;

public class Price extends Page implements View.OnClickListener {
  public Price() {
    super(R.layout.action);
  }

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    findViewById(R.id.go).setOnClickListener(this);
  }

  @Override
  public void onClick(View view) {
    // Planted: formatted in the locale's digits, which the parser does not read.
    double rounded = Double.parseDouble(String.format("%.2f", 4.499));
    view.setTag(rounded);
  }
}
