package lockstep.sim.rules;

import lockstep.sim.process.Logcat;
import lockstep.sim.system.Importance;
import lockstep.sim.system.Importance.Occasion;

/** As in BackgroundActivityStartController. */
final class BackgroundActivities extends Rule {
  private static final long GRACE_MS = 10_000;

  BackgroundActivities() {
    super(
        "background-activities",
        Range.from(29, ANY_TARGET),
        "An activity that is started from the background does not open, and there is no error.",
        "Post a notification that opens it, with a full-screen intent if it is urgent.");
  }

  @Override
  void enforce() {
    app.system.activities().dropStartsWhen(() -> isInForce() && drops());
  }

  /** Whether the app may start an activity whatever led up to it. */
  static boolean isEntitled(Installation app) {
    Importance importance = app.system.importance();
    return importance.isInFrontTask()
        || importance.msOutOfSight() <= GRACE_MS
        || importance.follows(Occasion.OUTSIDE)
        || app.holds("SYSTEM_ALERT_WINDOW");
  }

  private boolean drops() {
    if (isEntitled(app) || app.system.importance().follows(Occasion.NOTIFICATION)) {
      return false;
    }
    Logcat.system('W', "ActivityTaskManager", "Background activity launch blocked: " + app.name);
    report();
    return true;
  }
}
