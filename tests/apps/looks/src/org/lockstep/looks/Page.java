package org.lockstep.looks;

import android.app.Activity;
import android.os.Bundle;

/** An activity that shows one layout. */
abstract class Page extends Activity {
  private final int layout;

  Page(int layout) {
    this.layout = layout;
  }

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setTitle(getClass().getSimpleName());
    setContentView(layout);
  }
}
