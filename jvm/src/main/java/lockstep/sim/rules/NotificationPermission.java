package lockstep.sim.rules;

import android.Manifest;
import android.app.ActivityThread;
import android.app.Notification;
import android.content.Context;
import android.content.Intent;
import java.util.List;
import lockstep.sim.link.Call;

/** As in NotificationManagerService and PermissionPolicyService. */
final class NotificationPermission extends Rule {
  private static final String PERMISSION = Manifest.permission.POST_NOTIFICATIONS;
  private static final String MANAGER = "android.app.NotificationManager";

  /** An app with a lower target cannot ask, so the system asks for it. */
  private static final int ASKS_ITSELF = 33;

  /** The process that has made a channel. */
  private volatile int withChannel;

  /** Android adds the permission to an older app that does not declare it. */
  private boolean isImplied;

  NotificationPermission() {
    super(
        "notification-permission",
        Range.from(33, ANY_TARGET),
        "Notifications are off until the user allows them, and are dropped with no error.",
        "Declare POST_NOTIFICATIONS and request it before posting.");
  }

  @Override
  void hook() {
    on(MANAGER, "areNotificationsEnabled", call -> isAllowed());
    on(MANAGER, "notify", call -> isExempt(call) || isAllowed() ? call.proceed() : null);
    for (String method : List.of("createNotificationChannel", "createNotificationChannels")) {
      on(
          MANAGER,
          method,
          call -> {
            withChannel = app.system.process().pid();
            return call.proceed();
          });
    }
  }

  @Override
  void enforce() {
    if (app.target < ASKS_ITSELF) {
      isImplied = !app.declares(PERMISSION);
      intercept(this::askForApp, "activityResumed");
    }
  }

  @Override
  void switched() {
    if (isImplied && isInForce()) {
      app.installed.requestedPermissions.add(PERMISSION);
    } else if (isImplied) {
      app.installed.requestedPermissions.remove(PERMISSION);
    }
  }

  private boolean isAllowed() {
    boolean allowed = app.system.permissions().isGranted(PERMISSION);
    if (!allowed) {
      report();
    }
    return allowed;
  }

  private static boolean isExempt(Call call) {
    Notification notification = call.arg(Notification.class);
    return notification.isMediaNotification() || notification.isStyle(Notification.CallStyle.class);
  }

  private Object askForApp(Call call) throws Throwable {
    if (withChannel == app.system.process().pid()
        && !app.system.permissions().wasAnswered(PERMISSION)) {
      withChannel = 0;
      Context context = ActivityThread.currentApplication().getBaseContext();
      Intent dialog =
          context.getPackageManager().buildRequestPermissionsIntent(new String[] {PERMISSION});
      app.system.binders().post(0, () -> app.system.activities().startOverTop(dialog));
    }
    return call.proceed();
  }
}
