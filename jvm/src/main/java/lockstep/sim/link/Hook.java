package lockstep.sim.link;

/** Code that runs in place of a framework method, or of a call to the system server. */
@FunctionalInterface
public interface Hook {
  /** Returns the call's result. Null stands for zero or false where the result is a primitive. */
  Object run(Call call) throws Throwable;

  /** A hook that runs this one, whose {@link Call#proceed} leads to {@code inner}. */
  default Hook around(Hook inner) {
    return call -> run(call.leadingTo(inner));
  }
}
