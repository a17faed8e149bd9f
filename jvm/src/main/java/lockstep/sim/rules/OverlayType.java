package lockstep.sim.rules;

import android.os.Build;
import android.view.WindowManager.LayoutParams;
import android.view.WindowManagerGlobal;
import java.util.Set;
import lockstep.sim.link.Call;

/** As in PhoneWindowManager.checkAddPermission. */
final class OverlayType extends Rule {
  @SuppressWarnings("deprecation")
  private static final Set<Integer> RETIRED =
      Set.of(
          LayoutParams.TYPE_PHONE,
          LayoutParams.TYPE_PRIORITY_PHONE,
          LayoutParams.TYPE_SYSTEM_ALERT,
          LayoutParams.TYPE_SYSTEM_ERROR,
          LayoutParams.TYPE_SYSTEM_OVERLAY);

  OverlayType() {
    super(
        "overlay-type",
        Range.from(1, ANY_TARGET),
        "From level and target 26, a window over other apps must be TYPE_APPLICATION_OVERLAY, which"
            + " earlier levels do not know. Any other throws BadTokenException.",
        "Use TYPE_APPLICATION_OVERLAY from level 26, and TYPE_PHONE below it.");
  }

  @Override
  void enforce() {
    intercept(this::check, "addToDisplay", "addToDisplayAsUser");
  }

  private Object check(Call call) throws Throwable {
    int type = call.arg(LayoutParams.class).type;
    boolean refused =
        Build.VERSION.SDK_INT < 26
            ? type == LayoutParams.TYPE_APPLICATION_OVERLAY
            : app.target >= 26 && RETIRED.contains(type);
    if (refused) {
      report();
      return WindowManagerGlobal.ADD_PERMISSION_DENIED;
    }
    return call.proceed();
  }
}
