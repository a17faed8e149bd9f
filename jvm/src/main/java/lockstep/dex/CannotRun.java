package lockstep.dex;

/** The app reached code that a phone runs and we cannot. The message is a sentence for the user. */
public final class CannotRun extends Error {
  private static final long serialVersionUID = 1;

  public CannotRun(String sentence) {
    super(sentence);
  }
}
