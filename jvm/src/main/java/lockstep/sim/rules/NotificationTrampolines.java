package lockstep.sim.rules;

import lockstep.sim.process.Logcat;
import lockstep.sim.system.Importance.Occasion;

/** As in NotificationManagerService's NotificationTrampolineCallback. */
final class NotificationTrampolines extends Rule {

  NotificationTrampolines() {
    super(
        "notification-trampolines",
        Range.from(31, 31),
        "A receiver or service that a notification starts cannot open an activity.",
        "Give the notification a PendingIntent of the activity itself.");
  }

  @Override
  void enforce() {
    app.system.activities().dropStartsWhen(() -> isInForce() && drops());
  }

  private boolean drops() {
    if (BackgroundActivities.isEntitled(app)
        || !app.system.importance().follows(Occasion.NOTIFICATION)) {
      return false;
    }
    Logcat.system(
        'W',
        "NotificationService",
        "Indirect notification activity start (trampoline) from " + app.name + " blocked");
    report();
    return true;
  }
}
