package lockstep.sim.system;

import lockstep.sim.link.Call;

/** Answers some of the calls on a binder interface. */
@FunctionalInterface
public interface Service {
  /** Leaves a call to the next service, and in the end to an empty answer. */
  Object UNANSWERED = new Object();

  Object answer(Call call) throws Throwable;
}
