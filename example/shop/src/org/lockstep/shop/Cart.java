package org.lockstep.shop;

import android.content.Context;
import android.database.Cursor;
import android.database.DatabaseUtils;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteOpenHelper;
import java.util.ArrayList;
import java.util.List;

final class Cart extends SQLiteOpenHelper {
  private static final String COLUMNS = Release.NUMBER == 1 ? "product" : "product, note";

  Cart(Context context) {
    super(context, "cart.db", null, Release.NUMBER);
  }

  @Override
  public void onCreate(SQLiteDatabase database) {
    database.execSQL("CREATE TABLE cart (" + COLUMNS + ")");
  }

  @Override
  public void onUpgrade(SQLiteDatabase database, int from, int to) {
    // Planted in version 2: the new column is never added to an existing table.
  }

  void add(Product product) {
    getWritableDatabase()
        .execSQL("INSERT INTO cart (product) VALUES (?)", new Object[] {product.name()});
  }

  void empty() {
    getWritableDatabase().delete("cart", null, null);
  }

  long size() {
    return DatabaseUtils.queryNumEntries(getReadableDatabase(), "cart");
  }

  List<Product> products() {
    List<Product> products = new ArrayList<>();
    try (Cursor rows = getReadableDatabase().rawQuery("SELECT " + COLUMNS + " FROM cart", null)) {
      while (rows.moveToNext()) {
        products.add(Product.valueOf(rows.getString(0)));
      }
    }
    return products;
  }
}
