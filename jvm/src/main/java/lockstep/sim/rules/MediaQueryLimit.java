package lockstep.sim.rules;

import android.content.ContentResolver;
import android.net.Uri;
import android.os.Bundle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lockstep.sim.link.Call;

/** As in MediaProvider's SQLiteQueryBuilder.enforceStrictToken. */
final class MediaQueryLimit extends Rule {
  private static final Pattern LIMIT = Pattern.compile("(?i)\\bLIMIT\\b");

  MediaQueryLimit() {
    super(
        "media-query-limit",
        Range.from(30, 30),
        "A query of MediaStore whose order holds LIMIT throws IllegalArgumentException.",
        "Pass ContentResolver.QUERY_ARG_LIMIT in a Bundle.");
  }

  @Override
  void hook() {
    on("android.content.ContentResolver", "query", this::check);
  }

  private Object check(Call call) throws Throwable {
    if (call.arg(Bundle.class) instanceof Bundle query
        && call.arg(Uri.class) instanceof Uri uri
        && "media".equals(uri.getAuthority())) {
      Matcher token = LIMIT.matcher(query.getString(ContentResolver.QUERY_ARG_SQL_SORT_ORDER, ""));
      if (token.find()) {
        throw refuse(new IllegalArgumentException("Invalid token " + token.group()));
      }
    }
    return call.proceed();
  }
}
