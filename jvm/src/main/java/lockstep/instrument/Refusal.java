package lockstep.instrument;

/** The app cannot be instrumented. The message tells the user why. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  Refusal(String reason) {
    super(reason);
  }
}
