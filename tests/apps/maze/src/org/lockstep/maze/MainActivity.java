package org.lockstep.maze;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

/** Three rooms of 256 screens that are quick to step through: a button shows or hides its lamp. */
public class MainActivity extends Activity {
  private static final int[] LAMP_IDS = {
    android.R.id.text1, android.R.id.text2, android.R.id.title,
    android.R.id.summary, android.R.id.hint, android.R.id.icon,
    android.R.id.icon1, android.R.id.icon2,
  };

  /** Starting an activity is slow, so most taps stay in their room. */
  private static final int TAPS_PER_ROOM = 50;

  private int taps;

  public static class Second extends MainActivity {
    @Override
    Class<?> nextRoom() {
      return Third.class;
    }
  }

  public static class Third extends MainActivity {
    @Override
    Class<?> nextRoom() {
      return MainActivity.class;
    }
  }

  Class<?> nextRoom() {
    return Second.class;
  }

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
              if (++taps == TAPS_PER_ROOM) {
                startActivity(new Intent(MainActivity.this, nextRoom()));
                finish();
              }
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
