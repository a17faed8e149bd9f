package lockstep.sim.process;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import lockstep.dex.CannotRun;

/**
 * Tells the simulator's own failures from the app's. Only the causes listed here are ours: any
 * other throwable is a crash.
 */
public final class Limits {
  /** What a mistake in our code or in a shadow throws, and a deliberate refusal never does. */
  private static final List<Class<? extends Throwable>> ACCIDENTS =
      List.of(
          NullPointerException.class,
          ClassCastException.class,
          UnsupportedOperationException.class,
          ReflectiveOperationException.class,
          AssertionError.class,
          LinkageError.class);

  /** A call that had only null for an answer, and the method of the app that led to it. */
  private record Unanswered(String call, String asker) {}

  private static final ThreadLocal<Unanswered> LAST_UNANSWERED = new ThreadLocal<>();

  private Limits() {}

  /** Notes that a service or a native method had only null, where a phone may have an object. */
  public static void unanswered(String call) {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    int app = 1;
    while (app < stack.length && !Stacks.isApp(stack[app])) {
      app++;
    }
    // Only a call straight to a service counts: a null met while inflating a layout never reaches
    // the app.
    boolean direct = app < stack.length && isManager(stack[app - 1]);
    LAST_UNANSWERED.set(new Unanswered(call, direct ? methodOf(stack[app]) : null));
  }

  /** The sentence that explains this failure as the simulator's, if it is. */
  static Optional<String> explain(List<Throwable> chain) {
    for (Throwable thrown : chain) {
      if (thrown instanceof CannotRun) {
        return Optional.of(thrown.getMessage());
      }
      if (thrown instanceof UnsatisfiedLinkError
          && Arrays.stream(thrown.getStackTrace()).limit(1).allMatch(Stacks::isApp)) {
        return Optional.of("The app called native code, which cannot run here: " + brief(thrown));
      }
      if (thrown instanceof OutOfMemoryError && brief(thrown).matches("(?i).*(metaspace|native).*")
          || thrown instanceof InternalError
          || thrown instanceof VerifyError
          || thrown instanceof ClassFormatError
          || brief(thrown).contains("disagree on InnerClasses")) {
        return Optional.of("The JVM could not run the app's code: " + brief(thrown));
      }
      if (brief(thrown).matches(".*(AndroidKeyStore|AndroidOpenSSL).*")) {
        return Optional.of(
            "The app needs more of Android's cryptography than is simulated: " + brief(thrown));
      }
      if (brief(thrown).matches("(?is).*(GooglePlayServices|Google Play services).*")) {
        return Optional.of("The app needs Google Play services, which are not simulated.");
      }
    }
    return explainByOrigin(chain.getLast());
  }

  private static Optional<String> explainByOrigin(Throwable root) {
    StackTraceElement origin =
        Arrays.stream(root.getStackTrace())
            .filter(frame -> !Stacks.isJdk(frame))
            .findFirst()
            .orElse(null);
    if (origin == null || origin.getClassName().startsWith("lockstep.dex")) {
      return Optional.empty();
    }
    String where = methodOf(origin);
    Unanswered last = LAST_UNANSWERED.get();
    if (root instanceof NullPointerException
        && last != null
        && (where.equals(last.asker) || isManager(origin))) {
      return Optional.of("The app needs " + last.call + ", which is not simulated.");
    }
    if (Stacks.isApp(origin)) {
      return Optional.empty();
    }
    if (Stacks.isHost(origin) && ACCIDENTS.stream().anyMatch(type -> type.isInstance(root))) {
      return Optional.of("The simulator failed in " + where + ": " + brief(root));
    }
    if (root instanceof LinkageError) {
      return Optional.of(
          "The framework needs more than a JVM has in " + where + ": " + brief(root));
    }

    return Optional.empty();
  }

  private static String methodOf(StackTraceElement frame) {
    return frame.getClassName() + "." + frame.getMethodName();
  }

  private static boolean isManager(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.matches("android\\.(hardware|media|net|telephony|bluetooth|nfc|print)\\..*")
        || name.matches("android\\..*Manager(Global)?")
            && !name.matches(".*(Fragment|Loader|Package|Window).*");
  }

  private static String brief(Throwable thrown) {
    return Crash.headline(thrown).lines().findFirst().orElse("");
  }
}
