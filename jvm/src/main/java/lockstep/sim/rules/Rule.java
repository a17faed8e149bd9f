package lockstep.sim.rules;

import android.app.Activity;
import lockstep.sim.link.Hook;
import lockstep.sim.link.Hooks;
import lockstep.sim.process.Notes;

/** One behaviour that Android has on some levels only. It is put in force only where it applies. */
abstract class Rule {
  static final int ANY_TARGET = 0;

  /** The devices, and the apps on them, that a rule applies to. */
  record Range(int firstLevel, int lastLevel, int firstTarget) {
    static Range from(int firstLevel, int firstTarget) {
      return new Range(firstLevel, Integer.MAX_VALUE, firstTarget);
    }

    boolean includes(int level, int target) {
      return firstLevel <= level && level <= lastLevel && firstTarget <= target;
    }
  }

  final Range range;
  final String name;
  private final String effect;
  private final String fix;

  /** Set before {@link #enforce}. */
  Installation app;

  private volatile boolean isInForce = true;

  Rule(String name, Range range, String effect, String fix) {
    this.name = name;
    this.range = range;
    this.effect = effect;
    this.fix = fix;
  }

  /** Registers hooks. The framework has not started, and none of its classes may be loaded. */
  void hook() {}

  boolean isSwitchable() {
    return true;
  }

  /** Joins the system server, once the app's manifest is read. */
  void enforce() {}

  /** Sets what no hook can: after {@link #enforce}, and whenever the rule goes off or on. */
  void switched() {}

  /** Looks at a screen that has settled. */
  void inspect(Activity top) {}

  /** Looks at one link in the chain of a throwable that is ending the process. */
  void inspect(Throwable fatal) {}

  /** To be asked by whatever joins the system other than by {@link #on} or {@link #intercept}. */
  final boolean isInForce() {
    return isInForce;
  }

  /** For an app that is not running. */
  final void setInForce(boolean wanted) {
    if (isInForce != wanted) {
      isInForce = wanted;
      switched();
    }
  }

  /** Hooks a method of the framework. */
  final void on(String className, String method, Hook hook) {
    Hooks.on(className, method, whileInForce(hook));
  }

  /** Hooks the app's calls to the system server. */
  final void intercept(Hook hook, String... methods) {
    app.system.binders().intercept(whileInForce(hook), methods);
  }

  private Hook whileInForce(Hook hook) {
    return call -> isInForce ? hook.run(call) : call.proceed();
  }

  /** Stops the framework from enforcing the rule by itself. */
  final void answerWhileSuspended(String className, String method, Object result) {
    Hooks.on(className, method, call -> isInForce ? call.proceed() : result);
  }

  /** Tells the next observation that this rule refused or changed something. */
  final void report() {
    Notes.rule(name, effect, fix);
  }

  final <T extends RuntimeException> T refuse(T refusal) {
    report();
    return refusal;
  }

  /**
   * Lets the framework's own check run in this method, and reports when it refuses in these words.
   */
  final void overhear(String className, String method, String words) {
    on(
        className,
        method,
        call -> {
          try {
            return call.proceed();
          } catch (RuntimeException thrown) {
            throw String.valueOf(thrown.getMessage()).contains(words) ? refuse(thrown) : thrown;
          }
        });
  }
}
