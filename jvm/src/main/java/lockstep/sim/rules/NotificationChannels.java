package lockstep.sim.rules;

import android.app.Notification;
import android.app.NotificationChannel;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import lockstep.sim.link.Call;
import lockstep.sim.process.DeviceRoot;
import lockstep.sim.process.Logcat;

/**
 * As in NotificationManagerService.enqueueNotificationInternal and ServiceRecord.postNotification.
 */
final class NotificationChannels extends Rule {
  private static final String MANAGER = "android.app.NotificationManager";

  NotificationChannels() {
    super(
        "notification-channels",
        Range.from(26, 26),
        "A notification with no channel that the app has made is dropped. From level and target 27,"
            + " giving it to startForeground crashes the app.",
        "Create a NotificationChannel, and pass its id to the notification's builder.");
  }

  @Override
  void hook() {
    on(MANAGER, "createNotificationChannel", call -> remember(List.of(call.<Object>arg(0)), call));
    on(MANAGER, "createNotificationChannels", call -> remember(call.arg(0), call));
    on(MANAGER, "notify", call -> hasChannel(call) ? call.proceed() : null);
  }

  @Override
  void enforce() {
    intercept(this::checkForeground, "setServiceForeground");
  }

  /**
   * Channels outlive the process and go with the app's data, so each is an empty file among that.
   */
  private static File marker(String id) {
    return DeviceRoot.DATA
        .resolve("channel-" + UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8)))
        .toFile();
  }

  private static Object remember(List<?> channels, Call call) throws Throwable {
    for (Object channel : channels) {
      marker(((NotificationChannel) channel).getId()).createNewFile();
    }
    return call.proceed();
  }

  private boolean hasChannel(Call call) {
    Notification notification = call.arg(Notification.class);
    if (notification == null
        || notification.getChannelId() != null && marker(notification.getChannelId()).exists()) {
      return true;
    }
    Logcat.system(
        'W',
        "NotificationService",
        "No Channel found for pkg=" + app.name + ", channelId=" + notification.getChannelId());
    report();
    return false;
  }

  private Object checkForeground(Call call) throws Throwable {
    Object result = call.proceed();
    if (call.number("id") != 0 && !hasChannel(call) && app.reaches(27)) {
      app.crash("Bad notification for startForeground");
    }
    return result;
  }
}
