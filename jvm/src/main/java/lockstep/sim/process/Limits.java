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

  private static final ThreadLocal<String> LAST_UNANSWERED = new ThreadLocal<>();

  private Limits() {}

  /** Notes that a system service had only null for this call, where a phone may have an object. */
  public static void unanswered(String call) {
    LAST_UNANSWERED.set(call);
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
          || thrown instanceof ClassFormatError) {
        return Optional.of("The JVM could not run the app's code: " + brief(thrown));
      }
      if (brief(thrown).contains("AndroidKeyStore")) {
        return Optional.of("The app needs the Android Keystore, which is not simulated.");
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
    if (origin == null
        || Stacks.isApp(origin)
        || origin.getClassName().startsWith("lockstep.dex")) {
      return Optional.empty();
    }
    String where = origin.getClassName() + "." + origin.getMethodName();
    if (Stacks.isHost(origin) && ACCIDENTS.stream().anyMatch(type -> type.isInstance(root))) {
      return Optional.of("The simulator failed in " + where + ": " + brief(root));
    }
    if (root instanceof LinkageError) {
      return Optional.of(
          "The framework needs more than a JVM has in " + where + ": " + brief(root));
    }
    String unanswered = LAST_UNANSWERED.get();
    if (root instanceof NullPointerException && unanswered != null && isManager(origin)) {
      return Optional.of("The app needs " + unanswered + ", which is not simulated.");
    }
    return Optional.empty();
  }

  private static boolean isManager(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.matches("android\\.(hardware|media|net|telephony|bluetooth|nfc|print)\\..*")
        || name.matches("android\\..*Manager(Global)?") && !name.contains("Fragment");
  }

  private static String brief(Throwable thrown) {
    return Crash.headline(thrown).lines().findFirst().orElse("");
  }
}
