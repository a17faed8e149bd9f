package lockstep.sim.process;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import lockstep.sim.link.Channel;

/** The device's log, in logcat's {@code threadtime} format. */
public final class Logcat {
  public static final int SYSTEM_PID = 1500;

  /** Like a phone's ring buffer, the log loses its oldest lines when nobody reads it. */
  private static final int CAPACITY = 5000;

  private static final int LONGEST_LINE = 4000;
  private static final boolean ECHO = Boolean.getBoolean("lockstep.trace");
  private static final Deque<String> LINES = new ArrayDeque<>();

  private Logcat() {}

  /** Logs as the system server. */
  public static void system(char priority, String tag, String message) {
    write(SYSTEM_PID, SYSTEM_PID, priority, tag, message);
  }

  static synchronized void write(int pid, int tid, char priority, String tag, String message) {
    LocalDateTime time =
        LocalDateTime.ofInstant(Instant.ofEpochMilli(Clock.date()), ZoneOffset.UTC);
    String head =
        String.format(
            Locale.ROOT,
            "%02d-%02d %02d:%02d:%02d.%03d %5d %5d %c %-8s: ",
            time.getMonthValue(),
            time.getDayOfMonth(),
            time.getHour(),
            time.getMinute(),
            time.getSecond(),
            time.getNano() / Clock.NANOS_PER_MS,
            pid,
            tid,
            priority,
            tag.replaceAll("[\r\n]", " "));
    for (String line : message.split("\r?\n|\r")) {
      if (LINES.size() == CAPACITY) {
        LINES.removeFirst();
      }
      LINES.add(head + line.substring(0, Math.min(line.length(), LONGEST_LINE)));
      if (ECHO) {
        Channel.DIAGNOSTICS.println(LINES.getLast());
      }
    }
  }

  /** The lines written since the last call. */
  public static synchronized List<String> take() {
    List<String> lines = List.copyOf(LINES);
    LINES.clear();
    return lines;
  }

  /** A stream that hands each complete line to {@code log}, as Android's System.out does. */
  static PrintStream stream(Consumer<String> log) {
    ByteArrayOutputStream lines =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void flush() {
            if (count > 0 && (buf[count - 1] == '\n' || count > LONGEST_LINE)) {
              log.accept(toString(StandardCharsets.UTF_8));
              reset();
            }
          }
        };
    return new PrintStream(lines, true, StandardCharsets.UTF_8);
  }
}
