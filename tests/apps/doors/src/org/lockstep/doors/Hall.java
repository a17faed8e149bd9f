package org.lockstep.doors;

import android.app.Activity;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.os.Bundle;
import android.util.Log;
import android.view.MotionEvent;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

/** Has ways in that no control leads to, and logs what is done to it. */
public class Hall extends Activity implements View.OnClickListener {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    LinearLayout column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    for (String name : new String[] {"Knock", "Shout"}) {
      Button button = new Button(this);
      button.setText(name);
      button.setOnClickListener(this);
      column.addView(button);
    }
    TextView canvas =
        new TextView(this) {
          @Override
          public boolean onTouchEvent(MotionEvent event) {
            if (event.getAction() == MotionEvent.ACTION_UP) {
              Log.i("Doors", event.getX() < getWidth() / 2 ? "lifted left" : "lifted right");
            }
            return true;
          }
        };
    canvas.setText("Canvas");
    column.addView(canvas, -1, -1);
    setContentView(column);
  }

  @Override
  public void onClick(View button) {
    Log.i("Doors", "pressed " + ((Button) button).getText());
  }

  public static final class Linked extends Hall {}

  public static final class Shared extends Hall {}

  public static final class Bell extends BroadcastReceiver {
    @Override
    public void onReceive(Context context, Intent intent) {
      Log.i("Doors", "rung");
    }
  }
}
