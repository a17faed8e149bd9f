package lockstep.sim.rules;

/** PendingIntent's own check, which a compat change turns on. */
final class PendingIntentMutability extends Rule {
  private static final long CHANGE = 160794467;

  PendingIntentMutability() {
    super(
        "pending-intent-mutability",
        Range.from(31, 31),
        "Making a PendingIntent with no mutability flag throws IllegalArgumentException.",
        "Add FLAG_IMMUTABLE, or FLAG_MUTABLE if the receiver must fill the intent in.");
  }

  @Override
  void hook() {
    // The method was renamed in level 34.
    overhear("android.app.PendingIntent", "checkFlags", "Targeting S+");
    overhear("android.app.PendingIntent", "checkPendingIntent", "Targeting S+");
  }

  @Override
  void switched() {
    app.compatChanges.set(CHANGE, isInForce());
  }
}
