package org.lockstep.looks;

import android.os.Bundle;
import android.view.View;
import android.widget.TextView;

public class Counter extends Page implements View.OnClickListener {
  public Counter() {
    super(R.layout.action);
  }

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    findViewById(R.id.go).setOnClickListener(this);
  }

  @Override
  public void onClick(View view) {
    // Planted: nothing saves this, so it is lost when the activity is recreated.
    ((TextView) findViewById(R.id.result)).setText("Counted");
  }
}
