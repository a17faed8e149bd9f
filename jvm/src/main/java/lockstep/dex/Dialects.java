package lockstep.dex;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import lockstep.sim.link.Reflect;

/** Patterns and formats, which Android's {@code java.*} reads otherwise than a JDK. */
public final class Dialects {
  private static final int UNSUPPORTED_FLAGS = Pattern.CANON_EQ | Pattern.UNICODE_CHARACTER_CLASS;
  private static final int MOST_CACHED = 1000;

  /** {@code String.split} and its like compile their pattern at each call. */
  private static final Map<List<Object>, Pattern> COMPILED = new ConcurrentHashMap<>();

  /** Android refuses the argument index 0 from level and target 35. */
  public static volatile boolean refusesIndexZero;

  private Dialects() {}

  public static String format(Locale locale, String format, Object... values) {
    boolean mend = !refusesIndexZero && format.contains("%0$");
    return String.format(locale, mend ? format.replace("%0$", "%") : format, values);
  }

  /**
   * Android's patterns are ICU's, whose classes, boundaries and letter case are always Unicode's.
   */
  public static Pattern compile(String source, int flags) {
    List<Object> key = List.of(source, flags);
    Pattern pattern = COMPILED.get(key);
    if (pattern != null) {
      return pattern;
    }
    IcuPattern icu = (flags & Pattern.LITERAL) != 0 ? null : new IcuPattern(source, flags);
    pattern =
        Pattern.compile(
            icu == null ? source : icu.forJdk(), flags | Pattern.UNICODE_CHARACTER_CLASS);
    // Apps build further patterns from what these tell, so they must be the app's own.
    Reflect.set(pattern, "pattern", source);
    Reflect.set(pattern, "flags", flags);
    Reflect.set(pattern, "flags0", flags);
    // A pattern that Android refuses is not kept, since the rule may be off only for now.
    if ((flags & UNSUPPORTED_FLAGS) != 0) {
      Guards.onPatternRefused.accept(
          new IllegalArgumentException("Unsupported flags: " + (flags & UNSUPPORTED_FLAGS)));
    } else if (icu != null && icu.refusal() != null) {
      Guards.onPatternRefused.accept(icu.refusal());
    } else {
      if (COMPILED.size() >= MOST_CACHED) {
        COMPILED.clear();
      }
      COMPILED.put(key, pattern);
    }
    return pattern;
  }
}
