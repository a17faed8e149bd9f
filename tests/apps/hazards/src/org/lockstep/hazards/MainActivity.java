package org.lockstep.hazards;

import android.app.Activity;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;

/** A field and a button. Each variant supplies the hazard that the button sets off. */
public class MainActivity extends Activity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    final EditText argument = new EditText(this);
    argument.setHint("Argument");
    Button go = new Button(this);
    go.setText("Go");
    go.setOnClickListener(
        new View.OnClickListener() {
          @Override
          public void onClick(View view) {
            Hazard.setOff(argument.getText().toString());
          }
        });
    LinearLayout page = new LinearLayout(this);
    page.setOrientation(LinearLayout.VERTICAL);
    page.setFitsSystemWindows(true);
    page.addView(argument);
    page.addView(go);
    setContentView(page);
  }
}
