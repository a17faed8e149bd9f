package lockstep.sim.rules;

import android.app.ForegroundServiceStartNotAllowedException;
import android.content.Intent;
import lockstep.sim.link.Call;
import lockstep.sim.system.Importance;
import lockstep.sim.system.Importance.Occasion;

/**
 * As in ActiveServices.shouldAllowFgsStartForegroundLocked. No app here is on the battery allow
 * list.
 */
final class BackgroundForegroundServices extends Rule {
  private static final long GRACE_MS = 10_000;

  BackgroundForegroundServices() {
    super(
        "background-foreground-services",
        Range.from(31, 31),
        "startForegroundService throws ForegroundServiceStartNotAllowedException while the app is"
            + " in the background.",
        "Use expedited work, or start the service from an exact alarm or a notification.");
  }

  @Override
  void enforce() {
    intercept(this::check, "startService");
  }

  private Object check(Call call) throws Throwable {
    Importance importance = app.system.importance();
    if (!call.flag("requireForeground")
        || importance.msInBackground() <= GRACE_MS
        || importance.isInFrontTask()
        || app.holds("SYSTEM_ALERT_WINDOW")
        || importance.follows(
            Occasion.OUTSIDE, Occasion.NOTIFICATION, Occasion.EXACT_ALARM, Occasion.BOOT)) {
      return call.proceed();
    }
    throw refuse(
        new ForegroundServiceStartNotAllowedException(
            "startForegroundService() not allowed due to mAllowStartForeground false: service "
                + call.arg(Intent.class).getComponent()));
  }
}
