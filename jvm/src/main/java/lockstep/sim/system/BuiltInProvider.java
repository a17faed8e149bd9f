package lockstep.sim.system;

import android.content.ContentProvider;
import android.content.ContentValues;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteException;
import android.net.Uri;
import android.os.Bundle;
import android.os.ParcelFileDescriptor;
import java.io.FileNotFoundException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One of the phone's own providers. It holds the run's environment, and of what is written keeps
 * only media.
 */
final class BuiltInProvider extends ContentProvider {
  private static final Pattern UNKNOWN_COLUMN = Pattern.compile("no such column: (\\w+)(?![\\w.])");

  /** Always null. It stands for each column that a real provider has and this one does not. */
  private static final String SPARE = "spare";

  private final SeededEnvironment environment;
  private final MediaLibrary media;

  BuiltInProvider(SeededEnvironment environment, MediaLibrary media) {
    this.environment = environment;
    this.media = media;
  }

  private static boolean isMedia(Uri uri) {
    return "media".equals(uri.getAuthority());
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String selection, String[] args, String order) {
    List<Map<String, Object>> rows =
        isMedia(uri) ? media.rows(uri) : new PersonalData(environment).rows(uri);
    // COUNT(*) gives a row even where there are none.
    boolean computes = columns != null && Arrays.stream(columns).anyMatch(it -> it.contains("("));
    if (!rows.isEmpty() || computes) {
      try {
        return select(rows, columns, selection, args, order);
      } catch (SQLiteException onlyTheRealProviderKnows) {
        // Its other tables and collations are missing here, which is no fault of the app's.
      }
    }
    Stream<String> stored = rows.isEmpty() ? Stream.of("_id") : rows.getFirst().keySet().stream();
    String[] names =
        (columns == null
                ? Stream.concat(stored, Stream.of(SPARE))
                : Arrays.stream(columns).map(each -> each.replaceAll("(?is).*\\sas\\s+", "")))
            .toArray(String[]::new);
    MatrixCursor all = cursor(names);
    rows.forEach(row -> all.addRow(Arrays.stream(names).map(row::get).toArray()));
    return all;
  }

  /** A query's parts are SQL, so SQLite answers it, from a table that is made for the purpose. */
  private static Cursor select(
      List<Map<String, Object>> rows,
      String[] columns,
      String selection,
      String[] args,
      String order) {
    try (SQLiteDatabase database = SQLiteDatabase.create(null)) {
      Map<String, Object> first = rows.isEmpty() ? Map.of("_id", 0) : rows.getFirst();
      String schema =
          first.keySet().stream()
              .map(name -> name + (first.get(name) instanceof Number ? " INTEGER" : " TEXT"))
              .collect(Collectors.joining(", "));
      database.execSQL("CREATE TABLE found (" + schema + ", " + SPARE + ")");
      String places = String.join(", ", Collections.nCopies(first.size(), "?"));
      for (Map<String, Object> row : rows) {
        database.execSQL("INSERT INTO found VALUES (" + places + ", NULL)", row.values().toArray());
      }
      while (true) {
        try (Cursor found = database.query("found", columns, selection, args, null, null, order)) {
          return copy(found);
        } catch (SQLiteException failure) {
          Matcher unknown = UNKNOWN_COLUMN.matcher(String.valueOf(failure.getMessage()));
          if (!unknown.find()) {
            throw failure;
          }
          database.execSQL("ALTER TABLE found ADD COLUMN " + unknown.group(1));
        }
      }
    }
  }

  private static Cursor copy(Cursor found) {
    MatrixCursor copy = cursor(found.getColumnNames());
    while (found.moveToNext()) {
      MatrixCursor.RowBuilder row = copy.newRow();
      for (int column = 0; column < found.getColumnCount(); column++) {
        boolean isNumber = found.getType(column) == Cursor.FIELD_TYPE_INTEGER;
        row.add(isNumber ? (Object) found.getLong(column) : found.getString(column));
      }
    }
    return copy;
  }

  private static MatrixCursor cursor(String[] names) {
    return new MatrixCursor(names) {
      /** Asked for all columns, a real provider has whichever ones the app knows of. */
      @Override
      public int getColumnIndex(String name) {
        int index = super.getColumnIndex(name);
        return index >= 0 ? index : super.getColumnIndex(SPARE);
      }
    };
  }

  @Override
  public String getType(Uri uri) {
    return isMedia(uri) ? media.typeAt(uri) : null;
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    return isMedia(uri) ? media.open(uri, mode) : super.openFile(uri, mode);
  }

  /** This is how {@code Settings} reads a value. */
  @Override
  public Bundle call(String method, String name, Bundle extras) {
    Bundle answer = new Bundle();
    if (method.startsWith("GET_")) {
      answer.putString("value", environment.setting(method.substring("GET_".length()), name));
    } else if (method.startsWith("LIST_")) {
      answer.putSerializable("value", new HashMap<String, String>());
    }
    return answer;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    return isMedia(uri) ? media.insert(uri, values) : Uri.withAppendedPath(uri, "1");
  }

  @Override
  public int delete(Uri uri, String selection, String[] args) {
    return isMedia(uri) ? media.delete(uri) : 0;
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] args) {
    return isMedia(uri) && media.typeAt(uri) != null ? 1 : 0;
  }
}
