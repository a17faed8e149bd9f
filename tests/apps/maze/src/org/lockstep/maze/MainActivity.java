package org.lockstep.maze;

import android.app.Activity;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

/** 512 screens that are quick to step through: each of nine buttons shows or hides its lamp. */
public class MainActivity extends Activity {
  private static final int[] LAMP_IDS = {
    android.R.id.text1, android.R.id.text2, android.R.id.title,
    android.R.id.summary, android.R.id.hint, android.R.id.icon,
    android.R.id.icon1, android.R.id.icon2, android.R.id.primary,
  };

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    LinearLayout page = new LinearLayout(this);
    page.setOrientation(LinearLayout.VERTICAL);
    page.setFitsSystemWindows(true);
    for (int index = 0; index < LAMP_IDS.length; index++) {
      final TextView lamp = new TextView(this);
      lamp.setId(LAMP_IDS[index]);
      lamp.setText("Lit");
      Button button = new Button(this);
      button.setText("Lamp " + (char) ('A' + index));
      // With no ripple, a step has no animation to wait for.
      button.setBackground(null);
      button.setStateListAnimator(null);
      button.setOnClickListener(
          new View.OnClickListener() {
            @Override
            public void onClick(View view) {
              lamp.setVisibility(lamp.isShown() ? View.GONE : View.VISIBLE);
            }
          });
      LinearLayout row = new LinearLayout(this);
      row.addView(button);
      row.addView(lamp);
      page.addView(row);
    }
    setContentView(page);
  }

  /** Leaving would light every lamp again. */
  @Override
  public void onBackPressed() {}
}
