package lockstep.sim.rules;

import android.Manifest;
import lockstep.sim.link.Call;
import lockstep.sim.process.AppProcess;

/** As in ActiveServices.setServiceForegroundInnerLocked. */
final class ForegroundServicePermission extends Rule {
  private static final String PERMISSION = Manifest.permission.FOREGROUND_SERVICE;

  ForegroundServicePermission() {
    super(
        "foreground-service-permission",
        Range.from(28, 28),
        "startForeground throws SecurityException in an app that lacks FOREGROUND_SERVICE.",
        "Declare the FOREGROUND_SERVICE permission.");
  }

  @Override
  void enforce() {
    intercept(this::check, "setServiceForeground");
  }

  private Object check(Call call) throws Throwable {
    if (call.number("id") != 0 && !app.declares(PERMISSION)) {
      throw refuse(
          new SecurityException(
              "Permission Denial: startForeground from pid=%s, uid=%s requires %s"
                  .formatted(app.system.process().pid(), AppProcess.UID, PERMISSION)));
    }
    return call.proceed();
  }
}
