package lockstep.sim.rules;

/** PendingIntent's own check, which compat change 160794467 turns on. */
final class PendingIntentMutability extends Rule {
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
}
