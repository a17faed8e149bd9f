package lockstep.sim.rules;

import android.content.Intent;
import lockstep.sim.link.Call;

/** As in ActivityTaskManagerService.checkCanCloseSystemDialogs. */
final class CloseSystemDialogs extends Rule {
  private static final String ACTION = "android.intent.action.CLOSE_SYSTEM_DIALOGS";

  CloseSystemDialogs() {
    super(
        "close-system-dialogs",
        Range.from(31, 31),
        "Sending ACTION_CLOSE_SYSTEM_DIALOGS throws SecurityException.",
        "Leave it out from level 31: the system closes the shade when a notification opens an"
            + " activity.");
  }

  @Override
  void enforce() {
    intercept(this::check, "broadcastIntentWithFeature");
  }

  private Object check(Call call) throws Throwable {
    if (ACTION.equals(call.arg(Intent.class).getAction())) {
      throw refuse(
          new SecurityException(
              "Permission Denial: "
                  + ACTION
                  + " broadcast from "
                  + app.name
                  + " requires android.permission.BROADCAST_CLOSE_SYSTEM_DIALOGS."));
    }
    return call.proceed();
  }
}
