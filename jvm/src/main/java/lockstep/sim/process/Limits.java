package lockstep.sim.process;

import java.io.EOFException;
import java.net.SocketException;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import lockstep.dex.AppLoader;
import lockstep.dex.CannotRun;
import lockstep.dex.Guards;
import lockstep.dex.Limit;
import lockstep.dex.Limit.Lack;

/**
 * Tells the simulator's own failures from the app's. A failure is ours only on evidence of who made
 * the throwable or what it was denied. What was on screen counts for nothing, and what the app
 * wrote counts only beside such a denial.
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

  private static final Limit PLAY_SERVICES =
      Limit.other("The app needs Google Play services, which are not simulated.");
  private static final String PLAY_CLIENT = "com.google.android.gms.";

  /** The one thing by which their client's exception is known once it has been shrunk. */
  private static final Pattern PLAY_REFUSAL =
      Pattern.compile(": 17: API: \\S+ is not available on this device");

  /** The classes through which an app calls a service. */
  private static final Pattern MANAGER =
      Pattern.compile(
          "android\\.(hardware|media|net|telephony|bluetooth|nfc|print)\\..*"
              + "|android\\.(?!.*(Fragment|Loader|Package|Window)).*Manager(Global)?");

  /** A call that had only null for an answer, and the method of the app that got that null. */
  private record Unanswered(String call, String asker) {}

  private static final ThreadLocal<Unanswered> LAST_UNANSWERED = new ThreadLocal<>();

  /** The last call that had only null for an answer, by the class of the service's client. */
  private static final Map<String, String> UNANSWERED_CLIENTS = new ConcurrentHashMap<>();

  /** The methods of the app that looked for Play services and found none. */
  private static final Set<String> PLAY_ASKERS = ConcurrentHashMap.newKeySet();

  private static final Map<Throwable, Limit> OURS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static volatile BooleanSupplier hasNativeLibraries = () -> false;

  private Limits() {}

  static void processStarted(BooleanSupplier hasNativeLibraries) {
    Limits.hasNativeLibraries = hasNativeLibraries;
    UNANSWERED_CLIENTS.clear();
    PLAY_ASKERS.clear();
    OURS.clear();
  }

  /** A null that one message got explains nothing in the next. */
  static void messageBegins() {
    LAST_UNANSWERED.remove();
  }

  /** Notes a limit, and that this throwable stands for it, should the app die of it. */
  public static <T extends Throwable> T because(Limit limit, T thrown) {
    Notes.limit(limit);
    OURS.put(thrown, limit);
    return thrown;
  }

  static Error nativeCalled(String method) {
    return because(
        new Limit(
            Lack.NATIVE, "The app called native code, which cannot run here: " + method + "."),
        new UnsatisfiedLinkError("No implementation found for " + method));
  }

  /** Games do this to find their library, and so do loaders of native code. */
  static RuntimeException loaderCast() {
    Limit limit =
        hasNativeLibraries.getAsBoolean()
            ? new Limit(Lack.NATIVE, "The app looks for its native code, which cannot run here.")
            : Limit.other("The app needs Android's own class loader, which is not simulated.");
    return because(limit, new ClassCastException("The class loader is no BaseDexClassLoader"));
  }

  /** Notes that a service or a native method had only null, where a phone may have an object. */
  public static void unanswered(String call) {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    int app = 1;
    for (; app < stack.length && !Stacks.isApp(stack[app]); app++) {
      if (isManager(stack[app])) {
        UNANSWERED_CLIENTS.put(stack[app].getClassName(), call);
      }
    }
    // Only a call straight to a service counts: a null met while inflating a layout never reaches
    // the app.
    if (app < stack.length && isManager(stack[app - 1])) {
      LAST_UNANSWERED.set(new Unanswered(call, methodOf(stack[app])));
    }
  }

  /** Notes that the calling code was told that Play services are not installed. */
  public static void playServicesMissed() {
    Arrays.stream(new Throwable().getStackTrace())
        .filter(Stacks::isApp)
        .findFirst()
        .ifPresent(asker -> PLAY_ASKERS.add(methodOf(asker)));
  }

  /** The limit that this failure comes from, if it is the simulator's. */
  static Optional<Limit> explain(List<Throwable> chain) {
    for (Throwable thrown : chain) {
      Limit limit = explainByMaker(thrown);
      if (limit != null) {
        return Optional.of(limit);
      }
    }
    return Optional.ofNullable(explainByOrigin(chain.getLast()));
  }

  private static Limit explainByMaker(Throwable thrown) {
    // The app's own throwables may have any hash code.
    Limit marked =
        thrown.getClass().getClassLoader() instanceof AppLoader ? null : OURS.get(thrown);
    if (marked != null) {
      return marked;
    }
    if (thrown instanceof CannotRun) {
      return Limit.other(thrown.getMessage());
    }
    StackTraceElement[] stack = thrown.getStackTrace();
    boolean byApp = stack.length > 0 && Stacks.isApp(stack[0]);
    boolean byJdk = stack.length > 0 && Stacks.isJdk(stack[0]);
    if (thrown instanceof UnsatisfiedLinkError && byApp && hasNativeLibraries.getAsBoolean()) {
      // A loader of the app's own has looked for libraries that we never unpack.
      return new Limit(
          Lack.NATIVE, "The app loads native code, which cannot run here: " + brief(thrown));
    }
    if (thrown instanceof OutOfMemoryError
            && brief(thrown).matches(".*: (Metaspace|Compressed class space)")
        || thrown instanceof OutOfMemoryError
            && Arrays.stream(stack).anyMatch(frame -> isTranslating(frame))
        || thrown instanceof InternalError && !byApp
        || thrown instanceof VerifyError
        || thrown instanceof ClassFormatError
        || thrown instanceof IncompatibleClassChangeError
            && brief(thrown).contains("disagree on InnerClasses")) {
      return Limit.other("The JVM could not run the app's code: " + brief(thrown));
    }
    if (byApp
        && Guards.HARDWARE_ASKERS.contains(stack[0].getClassName())
        && brief(thrown).matches("(?i).*hardware.*")) {
      return Limit.other("The app needs hardware-accelerated drawing, which is not simulated.");
    }
    if (thrown instanceof GeneralSecurityException
        && byJdk
        && brief(thrown).matches(".*(AndroidKeyStore|AndroidOpenSSL).*")) {
      return Limit.other(
          "The app needs more of Android's cryptography than is simulated: " + brief(thrown));
    }
    if (thrown instanceof SocketException && byJdk && stack[0].getMethodName().equals("socket0")) {
      return new Limit(
          Lack.NETWORK, "The app opens a kind of socket that the simulated device does not have.");
    }
    if (thrown instanceof SSLPeerUnverifiedException || thrown instanceof SSLHandshakeException) {
      return new Limit(Lack.NETWORK, "The app does not take Lockstep's certificate.");
    }
    // A client with TLS of its own may drop the failure of its socket, and tell only of the end.
    if (thrown instanceof EOFException && Notes.firstOf(Lack.NETWORK) instanceof Limit unanswered) {
      return unanswered;
    }
    return comesOfMissingPlayServices(thrown, stack) ? PLAY_SERVICES : null;
  }

  /** Their client library gave up, or the code that found them missing did. */
  private static boolean comesOfMissingPlayServices(Throwable thrown, StackTraceElement[] stack) {
    StackTraceElement app = Arrays.stream(stack).filter(Stacks::isApp).findFirst().orElse(null);
    if (PLAY_ASKERS.isEmpty() || app == null) {
      return false;
    }
    boolean notFound = thrown.getClass().getName().endsWith("PackageManager$NameNotFoundException");
    boolean gaveUp = app == stack[0] && !(thrown instanceof NullPointerException);
    return thrown.getClass().getName().startsWith(PLAY_CLIENT)
        || app.getClassName().startsWith(PLAY_CLIENT)
        || PLAY_REFUSAL.matcher(brief(thrown)).find()
        || PLAY_ASKERS.contains(methodOf(app)) && (notFound || gaveUp);
  }

  private static Limit explainByOrigin(Throwable root) {
    StackTraceElement[] stack = root.getStackTrace();
    StackTraceElement origin =
        Arrays.stream(stack).filter(frame -> !Stacks.isJdk(frame)).findFirst().orElse(null);
    if (origin == null || origin.getClassName().startsWith("lockstep.dex")) {
      return null;
    }
    String where = methodOf(origin);
    if (root instanceof NullPointerException) {
      Unanswered last = LAST_UNANSWERED.get();
      boolean checksArgument = stack[0].getMethodName().equals("requireNonNull");
      String call =
          last != null && where.equals(last.asker)
              ? last.call
              : checksArgument ? null : UNANSWERED_CLIENTS.get(origin.getClassName());
      if (call != null) {
        return Limit.other("The app needs " + call + ", which is not simulated.");
      }
    }
    if (Stacks.isApp(origin)) {
      return null;
    }
    if (Stacks.isHost(origin) && ACCIDENTS.stream().anyMatch(type -> type.isInstance(root))) {
      return Limit.other("The simulator failed in " + where + ": " + brief(root));
    }
    return root instanceof LinkageError
        ? Limit.other("The framework needs more than a JVM has in " + where + ": " + brief(root))
        : null;
  }

  private static boolean isTranslating(StackTraceElement frame) {
    return frame.getClassName().equals("lockstep.dex.Translator");
  }

  private static String methodOf(StackTraceElement frame) {
    return frame.getClassName() + "." + frame.getMethodName();
  }

  private static boolean isManager(StackTraceElement frame) {
    return MANAGER.matcher(frame.getClassName()).matches();
  }

  private static String brief(Throwable thrown) {
    return Crash.headline(thrown).lines().findFirst().orElse("");
  }
}
