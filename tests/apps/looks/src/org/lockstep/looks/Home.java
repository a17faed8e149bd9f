package org.lockstep.looks;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.widget.AdapterView;
import android.widget.ArrayAdapter;
import android.widget.ListView;

/** Opens each of the other activities. */
public class Home extends Activity implements AdapterView.OnItemClickListener {
  private static final String[] PAGES = {
    "Terms",
    "Banner",
    "Notice",
    "Badge",
    "Avatar",
    "Receipt",
    "Rating",
    "Toolbox",
    "Price",
    "Counter",
    "Brand",
    "Harmless",
    "Contacts"
  };

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    ListView list = new ListView(this);
    list.setId(android.R.id.list);
    list.setAdapter(new ArrayAdapter<>(this, android.R.layout.simple_list_item_1, PAGES));
    list.setOnItemClickListener(this);
    setContentView(list);
  }

  @Override
  public void onItemClick(AdapterView<?> list, View row, int position, long id) {
    startActivity(new Intent().setClassName(this, "org.lockstep.looks." + PAGES[position]));
  }
}
