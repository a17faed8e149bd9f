package lockstep.dex;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Patterns and formats that Android's {@code java.*} accepts and a JDK refuses. */
public final class Dialects {
  private static final Pattern PROPERTY = Pattern.compile("(\\\\[pP]\\{)(?!I[sn])(\\w+\\})");

  private static final Pattern COMMENT = Pattern.compile("\\(\\?#[^)]*\\)");

  /** Android refuses the argument index 0 from level and target 35. */
  public static volatile boolean refusesIndexZero;

  private Dialects() {}

  public static String format(Locale locale, String format, Object... values) {
    boolean mend = !refusesIndexZero && format.contains("%0$");
    return String.format(locale, mend ? format.replace("%0$", "%") : format, values);
  }

  /** Android's patterns are ICU's, which have comments, and name scripts with no prefix. */
  public static Pattern compile(String pattern, int flags) {
    try {
      return Pattern.compile(pattern, flags);
    } catch (PatternSyntaxException refused) {
      String bare = COMMENT.matcher(pattern).replaceAll("");
      return Pattern.compile(PROPERTY.matcher(bare).replaceAll("$1Is$2"), flags);
    }
  }
}
