package org.lockstep.awkward;

import android.app.Activity;
import android.os.Build;
import android.os.Bundle;
import android.util.Log;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;
import android.widget.Toast;

/** Puts text that means something in some format into labels, toasts, the log and crashes. */
public class MainActivity extends Activity implements View.OnClickListener {
  private static final String MARKUP = "</script><b x=\"'\">&lt;]]>\\N";
  private static final String CONTROLS = "\033[2J\0\u202e😀*[a](b)`c`";

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    LinearLayout page = new LinearLayout(this);
    page.setOrientation(LinearLayout.VERTICAL);
    page.setFitsSystemWindows(true);
    TextView heading = new TextView(this);
    heading.setId(android.R.id.title);
    heading.setText(isOld() ? MARKUP : CONTROLS);
    page.addView(heading);
    for (String text : new String[] {MARKUP, CONTROLS}) {
      Button button = new Button(this);
      button.setAllCaps(false);
      button.setText(text);
      button.setOnClickListener(this);
      page.addView(button);
    }
    setContentView(page);
  }

  @Override
  public void onClick(View button) {
    String text = ((Button) button).getText().toString();
    Log.w(text, text);
    Toast.makeText(this, text, Toast.LENGTH_SHORT).show();
    if (!isOld()) {
      throw text.equals(MARKUP) ? new IllegalStateException(text) : new SecurityException(text);
    }
  }

  private static boolean isOld() {
    return Build.VERSION.SDK_INT < 30;
  }
}
