package lockstep.sim.process;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the next observation tells besides the screen. Any thread may add to it. */
public final class Notes {
  /** A platform rule that refused or changed something. */
  public record Rule(String name, String effect, String fix) {}

  /** Everything noted between two observations. */
  public record Batch(List<String> toasts, Set<Rule> rules, Set<String> limits) {
    Batch() {
      this(new ArrayList<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
    }
  }

  private static Batch batch = new Batch();

  private Notes() {}

  public static synchronized void toast(String text) {
    batch.toasts.add(text);
  }

  public static synchronized void rule(String name, String effect, String fix) {
    batch.rules.add(new Rule(name, effect, fix));
  }

  /** Says, in a sentence, what the app needed and the simulator lacks. */
  public static synchronized void limit(String sentence) {
    batch.limits.add(sentence);
  }

  /** With a death, limits mean that it was the simulator's fault, so harmless ones must go. */
  static synchronized void forgetLimits() {
    batch.limits.clear();
  }

  public static synchronized Batch take() {
    Batch taken = batch;
    batch = new Batch();
    return taken;
  }
}
