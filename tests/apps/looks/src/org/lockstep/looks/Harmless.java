package org.lockstep.looks;

import android.Manifest;
import android.os.Build;
import android.os.Bundle;
import android.view.Menu;
import android.view.MenuItem;
import android.view.View;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

public class Harmless extends Page {
  public Harmless() {
    super(R.layout.harmless);
  }

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    ((TextView) findViewById(R.id.lucky))
        .setText("Ticket " + UUID.randomUUID().toString().substring(0, 8));
    ((TextView) findViewById(R.id.device)).setText("Android " + Build.VERSION.RELEASE);
    List<String> stories =
        Arrays.asList("Harvest", "Roasting", "Brewing", "Storage", "Grinding", "Tasting", "Water");
    Collections.shuffle(stories);
    for (String story : stories) {
      TextView line = new TextView(this);
      line.setText(story);
      ((LinearLayout) findViewById(R.id.feed)).addView(line);
    }
  }

  @Override
  public boolean onCreateOptionsMenu(Menu menu) {
    for (String title : new String[] {"Edit", "Send", "Pin"}) {
      menu.add(title).setShowAsAction(MenuItem.SHOW_AS_ACTION_IF_ROOM);
    }
    return true;
  }

  public void askForCamera(View view) {
    requestPermissions(new String[] {Manifest.permission.CAMERA}, 1);
  }
}
