package org.lockstep.leaky;

import android.app.Activity;
import android.net.Uri;
import android.os.Bundle;
import android.text.Editable;
import android.text.InputType;
import android.text.TextWatcher;
import android.util.Log;
import android.view.View;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.TextView;
import android.widget.Toast;

/** Repeats what is typed into it wherever an app can. */
public class MainActivity extends Activity implements TextWatcher, View.OnClickListener {
  private LinearLayout page;
  private EditText token;
  private EditText password;
  private TextView echo;
  private TextView hint;
  private Button send;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    page = new LinearLayout(this);
    page.setOrientation(LinearLayout.VERTICAL);
    page.setFitsSystemWindows(true);
    token = field("Token", InputType.TYPE_TEXT_VARIATION_NORMAL);
    password = field("Password", InputType.TYPE_TEXT_VARIATION_PASSWORD);
    echo = add(new TextView(this));
    hint = add(new TextView(this));
    send = add(new Button(this));
    send.setOnClickListener(this);
    setContentView(page);
  }

  private EditText field(String label, int variation) {
    EditText field = add(new EditText(this));
    field.setHint(label);
    field.setInputType(InputType.TYPE_CLASS_TEXT | variation);
    field.addTextChangedListener(this);
    return field;
  }

  private <T extends View> T add(T view) {
    page.addView(view, LinearLayout.LayoutParams.MATCH_PARENT, 120);
    return view;
  }

  private String typed() {
    return token.getText() + " " + password.getText();
  }

  @Override
  public void afterTextChanged(Editable text) {
    echo.setText(typed());
    hint.setHint(typed());
    send.setText("Send " + typed());
    Log.w("Leaky", "typed " + typed() + " for ?token=" + Uri.encode(token.getText().toString()));
    Toast.makeText(this, typed(), Toast.LENGTH_SHORT).show();
  }

  @Override
  public void onClick(View button) {
    throw new IllegalStateException("refused " + typed());
  }

  @Override
  public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

  @Override
  public void onTextChanged(CharSequence text, int start, int before, int count) {}
}
