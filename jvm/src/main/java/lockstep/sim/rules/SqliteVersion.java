package lockstep.sim.rules;

import android.database.sqlite.SQLiteException;
import android.os.Build;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import lockstep.dex.Limit;
import lockstep.sim.link.Call;
import lockstep.sim.process.Limits;

/**
 * Holds statements to the release of SQLite that the documentation of android.database.sqlite gives
 * for a level.
 */
final class SqliteVersion extends Rule {
  /** The minor version, from each level on. */
  private static final NavigableMap<Integer, Integer> VERSIONS =
      new TreeMap<>(Map.of(24, 9, 26, 18, 27, 19, 28, 22, 30, 28, 31, 32, 34, 39, 35, 44, 37, 50));

  /** Levels below 35 share one native library, which is too old for the last of them. */
  private static final int OLDER_LIBRARY = 32;

  private static final int WITH_OLDER_LIBRARY = 34;

  SqliteVersion() {
    super(
        "sqlite-version",
        Range.from(1, ANY_TARGET),
        "Each level has its own release of SQLite, which refuses the syntax, functions and number"
            + " of variables of later ones.",
        "Write the statement for the SQLite of your minSdk, or bundle a SQLite with the app.");
  }

  @Override
  void hook() {
    on("android.database.sqlite.SQLiteConnection", "nativePrepareStatement", this::check);
  }

  private static int version() {
    return VERSIONS.floorEntry(Build.VERSION.SDK_INT).getValue();
  }

  private Object check(Call call) throws Throwable {
    String sql = call.arg(String.class);
    Optional<SqlFeatures.Feature> lacking = SqlFeatures.newerThan(version(), sql);
    if (lacking.isPresent()) {
      throw refuse(
          new SQLiteException(
              lacking.get().error() + " (code 1 SQLITE_ERROR): , while compiling: " + sql));
    }
    try {
      return call.proceed();
    } catch (SQLiteException failure) {
      if (Build.VERSION.SDK_INT == WITH_OLDER_LIBRARY
          && (SqlFeatures.newerThan(OLDER_LIBRARY, sql).isPresent()
              || String.valueOf(failure.getMessage())
                  .matches("(?is)no such (function|table): json.*"))) {
        throw Limits.because(
            Limit.other(
                "The app needs SQLite 3."
                    + version()
                    + ", and this level is simulated with 3."
                    + OLDER_LIBRARY
                    + "."),
            failure);
      }
      throw failure;
    }
  }
}
