package lockstep.sim.process;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Leaves out of the app's log what it would not have written on a phone. */
final class AppLog {
  /** Complaints about the simulator's fonts, renderer and stand-ins, as "tag: message". */
  private static final Pattern OURS =
      Pattern.compile(
          String.join(
              "|",
              "(Typeface|SystemFonts): (Error mapping font|Unable to load Family)",
              "RippleDrawable: The RippleDrawable.STYLE_PATTERNED",
              "AssetManager: no overlays.list",
              "ActivityThread: Core settings not yet",
              "System.err: System.logW",
              "Shadow\\w+: ",
              "Choreographer: (Skipped|Frame time is)"));

  /** Finalizers run when the JVM likes, often during a later process. */
  private static final Pattern COLLECTOR = Pattern.compile("Finalizer|(Common-)?Cleaner.*");

  /** A frame as the JVM prints it: loader or module, class, method, file and line. */
  private static final Pattern FRAME =
      Pattern.compile(
          "(?m)^(\t+at )(?:([^/(\n]+)/+)?(\\S+)\\.([^.(\n]+)\\(([^:\n]*)(?::(\\d+))?\\)$\n?");

  private AppLog() {}

  static void write(int pid, int tid, char priority, String tag, String message) {
    if (COLLECTOR.matcher(Thread.currentThread().getName()).matches()
        || OURS.matcher(tag + ": " + message).lookingAt()) {
      return;
    }
    String shown =
        message.contains("\tat ") ? FRAME.matcher(message).replaceAll(AppLog::frame) : message;
    if (!shown.isEmpty() || message.isEmpty()) {
      Logcat.write(pid, tid, priority, tag, shown);
    }
  }

  /** Whether it is Robolectric that is printing to a standard stream. */
  static boolean isHostPrinting() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getClassName)
                    .filter(name -> !name.matches("(java|sun|lockstep)\\..*"))
                    .findFirst())
        .filter(name -> name.startsWith("org.robolectric."))
        .isPresent();
  }

  private static String frame(MatchResult found) {
    int line = found.group(6) == null ? -1 : Integer.parseInt(found.group(6));
    var frame =
        new StackTraceElement(
            found.group(2), null, null, found.group(3), found.group(4), found.group(5), line);
    return Stacks.asOnPhone(new StackTraceElement[] {frame}).stream()
        .map(shown -> Matcher.quoteReplacement(found.group(1) + shown + "\n"))
        .findFirst()
        .orElse("");
  }
}
