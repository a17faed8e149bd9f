package org.lockstep.shop;

import android.view.View;
import android.widget.ImageView;
import android.widget.TextView;
import java.util.Locale;

enum Product {
  COFFEE("Coffee beans", 850, R.drawable.coffee, "A dark roast with a hint of cocoa. 250 g."),
  TEA("Green tea", 420, R.drawable.tea, "Loose leaves from the first harvest. 100 g."),
  HONEY("Wild honey", 675, R.drawable.honey, "From hives on the hills above town. 340 g.");

  final String title;
  final int cents;
  final int picture;
  final String description;

  Product(String title, int cents, int picture, String description) {
    this.title = title;
    this.cents = cents;
    this.picture = picture;
    this.description = description;
  }

  static String money(int cents) {
    return String.format(Locale.US, "$%d.%02d", cents / 100, cents % 100);
  }

  /** Fills in a layout that has a picture, a name and a price. */
  void showIn(View layout) {
    layout.<ImageView>findViewById(R.id.picture).setImageResource(picture);
    layout.<TextView>findViewById(R.id.name).setText(title);
    layout.<TextView>findViewById(R.id.price).setText(money(cents));
  }
}
