package lockstep.sim.rules;

import android.content.Intent;
import lockstep.sim.link.Call;
import lockstep.sim.system.Shortcuts;

/** As in ActivityManagerService.broadcastIntentLocked. */
final class ShortcutBroadcast extends Rule {
  private static final int BROADCAST_SUCCESS = 0;

  ShortcutBroadcast() {
    super(
        "shortcut-broadcast",
        Range.from(26, ANY_TARGET),
        "The INSTALL_SHORTCUT broadcast is dropped.",
        "Use ShortcutManagerCompat.requestPinShortcut.");
  }

  @Override
  void enforce() {
    intercept(this::check, "broadcastIntent", "broadcastIntentWithFeature");
  }

  private Object check(Call call) throws Throwable {
    if (!Shortcuts.INSTALL.equals(call.arg(Intent.class).getAction())) {
      return call.proceed();
    }
    report();
    return BROADCAST_SUCCESS;
  }
}
