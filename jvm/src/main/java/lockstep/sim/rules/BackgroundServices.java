package lockstep.sim.rules;

import android.content.ComponentName;
import lockstep.sim.link.Call;
import lockstep.sim.process.AppProcess;
import lockstep.sim.system.Importance;
import lockstep.sim.system.Importance.Occasion;

/** As in ActiveServices.startServiceLocked. ContextImpl makes the exception from the answer. */
final class BackgroundServices extends Rule {
  private static final long SETTLE_MS = 60_000;

  BackgroundServices() {
    super(
        "background-services",
        Range.from(26, 26),
        "startService throws IllegalStateException once the app has been in the background for a"
            + " minute.",
        "Use WorkManager or a job, or startForegroundService for work that the user sees.");
  }

  @Override
  void enforce() {
    intercept(this::check, "startService");
  }

  private Object check(Call call) throws Throwable {
    Importance importance = app.system.importance();
    if (call.flag("requireForeground")
        || importance.msInBackground() <= SETTLE_MS
        || importance.follows(Occasion.values())) {
      return call.proceed();
    }
    report();
    return new ComponentName("?", "app is in background uid " + AppProcess.UID);
  }
}
