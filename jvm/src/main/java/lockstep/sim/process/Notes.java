package lockstep.sim.process;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lockstep.dex.Limit;

/** What the next observation tells besides the screen. Any thread may add to it. */
public final class Notes {
  /** A platform rule that refused or changed something. */
  public record Rule(String name, String effect, String fix) {}

  /**
   * Everything noted between two observations. {@code fatal} is the limit that the process died of,
   * or null.
   */
  public record Batch(
      List<String> toasts, Set<Effect> effects, Set<Rule> rules, Set<Limit> limits, Limit fatal) {}

  /** An app may try hosts without end. */
  private static final int MOST_LIMITS = 20;

  /** The most that Android has ever queued for one app. */
  private static final int MOST_TOASTS = 50;

  /** Of one kind. A download may update its notification without end. */
  private static final int MOST_EFFECTS = 10;

  private static Batch batch = empty();

  private Notes() {}

  public static synchronized void toast(String text) {
    if (batch.toasts.size() < MOST_TOASTS) {
      batch.toasts.add(Logcat.cut(text));
    }
  }

  public static synchronized void effect(Effect effect) {
    if (batch.effects.stream().filter(each -> each.kind() == effect.kind()).count()
        < MOST_EFFECTS) {
      batch.effects.add(effect);
    }
  }

  public static synchronized void rule(String name, String effect, String fix) {
    batch.rules.add(new Rule(name, effect, fix));
  }

  /** Says what the app needed and the simulator lacks. */
  public static synchronized void limit(Limit limit) {
    if (batch.limits.size() < MOST_LIMITS
        || batch.limits.stream().noneMatch(known -> known.lack() == limit.lack())) {
      batch.limits.add(limit);
    }
  }

  /** The first of this kind since the last observation, or null. */
  static synchronized Limit firstOf(Limit.Lack lack) {
    return batch.limits.stream().filter(known -> known.lack() == lack).findFirst().orElse(null);
  }

  /** Says what the process is dying of, which is then the first of the limits. */
  static synchronized void fatal(Limit limit) {
    Set<Limit> limits = new LinkedHashSet<>(List.of(limit));
    limits.addAll(batch.limits);
    batch = new Batch(batch.toasts, batch.effects, batch.rules, limits, limit);
  }

  /** A death that nobody observed must not be taken for that of the next process. */
  public static synchronized void forgetDeath() {
    batch = new Batch(batch.toasts, batch.effects, batch.rules, batch.limits, null);
  }

  public static synchronized Batch take() {
    Batch taken = batch;
    batch = empty();
    return taken;
  }

  private static Batch empty() {
    return new Batch(
        new ArrayList<>(),
        new LinkedHashSet<>(),
        new LinkedHashSet<>(),
        new LinkedHashSet<>(),
        null);
  }
}
