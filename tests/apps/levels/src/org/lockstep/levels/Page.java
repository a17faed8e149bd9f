package org.lockstep.levels;

import android.app.Activity;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

/** A heading above a column of buttons. */
abstract class Page extends Activity implements View.OnClickListener {
  private final String[] labels;

  Page(String... labels) {
    this.labels = labels;
  }

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    LinearLayout column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    column.setFitsSystemWindows(true);
    TextView heading = new TextView(this);
    heading.setText(getClass().getSimpleName());
    column.addView(heading);
    for (String label : labels) {
      Button button = new Button(this);
      button.setText(label);
      button.setOnClickListener(this);
      column.addView(button);
    }
    setContentView(column);
  }

  @Override
  public void onClick(View button) {}
}
