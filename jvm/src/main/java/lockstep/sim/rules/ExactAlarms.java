package lockstep.sim.rules;

import android.Manifest;
import android.app.AlarmManager;
import android.app.IAlarmListener;
import android.os.Build;
import lockstep.sim.link.Call;

/** As in AlarmManagerService. No app here is on the battery allow list. */
final class ExactAlarms extends Rule {
  ExactAlarms() {
    super(
        "exact-alarms",
        Range.from(31, 31),
        "Setting an exact alarm without the permission throws SecurityException. From level 34,"
            + " SCHEDULE_EXACT_ALARM is not granted at install to an app that targets 33 or later.",
        "Check canScheduleExactAlarms and send the user to Settings, use an inexact alarm or, in an"
            + " alarm clock or calendar, declare USE_EXACT_ALARM.");
  }

  @Override
  void enforce() {
    intercept(this::check, "set");
    intercept(call -> isAllowed(), "canScheduleExactAlarms");
  }

  private boolean isAllowed() {
    int level = Build.VERSION.SDK_INT;
    boolean grantedAtInstall = level < 34 || app.target < 33;
    boolean allowed =
        grantedAtInstall && app.declares(Manifest.permission.SCHEDULE_EXACT_ALARM)
            || Math.min(level, app.target) >= 33
                && app.declares(Manifest.permission.USE_EXACT_ALARM);
    if (!allowed) {
      report();
    }
    return allowed;
  }

  private Object check(Call call) throws Throwable {
    boolean exact =
        Long.valueOf(0).equals(call.arg("windowLength"))
            || call.arg(AlarmManager.AlarmClockInfo.class) != null;
    boolean exempt = Build.VERSION.SDK_INT >= 34 && call.arg(IAlarmListener.class) != null;
    if (exact && !exempt && !isAllowed()) {
      String other =
          Build.VERSION.SDK_INT >= 33 ? " or " + Manifest.permission.USE_EXACT_ALARM : "";
      throw new SecurityException(
          "Caller "
              + app.name
              + " needs to hold "
              + Manifest.permission.SCHEDULE_EXACT_ALARM
              + other
              + " to set exact alarms.");
    }
    return call.proceed();
  }
}
