package org.lockstep.looks;

import android.app.Activity;
import android.os.Bundle;
import android.widget.ArrayAdapter;
import android.widget.ListView;

/** More rows than a small screen shows at once. */
public class Contacts extends Activity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    ArrayAdapter<String> rows = new ArrayAdapter<>(this, android.R.layout.simple_list_item_1);
    for (int number = 1; number <= 16; number++) {
      rows.add("Contact " + number);
    }
    ListView list = new ListView(this);
    list.setId(android.R.id.list);
    list.setAdapter(rows);
    setContentView(list);
  }
}
