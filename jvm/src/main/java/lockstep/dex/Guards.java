package lockstep.dex;

import java.io.File;
import java.lang.reflect.Member;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Where platform rules meet the app's calls to {@code java.*}, which cannot be hooked as the
 * framework can. Each allows everything until a rule sets it, before any of the app's code is
 * linked.
 */
public final class Guards {
  /** Hears of a pattern that the JDK takes and Android does not, and may throw the refusal. */
  public static volatile Consumer<IllegalArgumentException> onPatternRefused = refusal -> {};

  /** Whether reflection must not find a member. */
  public static volatile Predicate<Member> isHidden = member -> false;

  /** Each says whether a file or folder must not be written. */
  public static final List<Predicate<File>> WRITE_REFUSALS = new CopyOnWriteArrayList<>();

  /** Hears of each entry of an archive that the app reads, and may throw. */
  public static volatile Consumer<String> onZipEntry = path -> {};

  /** Runs before the app asks for a security provider by its name. */
  public static volatile Runnable onProviderNamed = () -> {};

  /** Hears of what the app asks Android's BC provider for, such as {@code Mac.HmacSHA1}. */
  public static volatile Consumer<String> onBouncyCastle = service -> {};

  public static volatile boolean hasApacheHttp = true;

  /** The app's classes that ask whether they are drawn by the graphics processor. */
  public static final Set<String> HARDWARE_ASKERS = ConcurrentHashMap.newKeySet();

  private Guards() {}

  public static boolean mayWrite(File file) {
    return WRITE_REFUSALS.stream().noneMatch(refuses -> refuses.test(file));
  }
}
