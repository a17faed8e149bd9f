package lockstep.sim.rules;

import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.os.Build;
import java.util.List;
import lockstep.sim.link.Call;
import lockstep.sim.link.Reflect;

/** Sets the flags that ParsingPackageUtils would. ViewRootImpl then routes the key by itself. */
final class PredictiveBack extends Rule {
  private static final int ATTRIBUTE = android.R.attr.enableOnBackInvokedCallback;

  /** From this level and target on it is the default. Before, an app must opt in. */
  private static final int BY_DEFAULT = 36;

  /** From this level on an activity can override the application's choice. */
  private static final int PER_ACTIVITY = 34;

  PredictiveBack() {
    super(
        "predictive-back",
        Range.from(33, ANY_TARGET),
        "Back no longer calls onBackPressed.",
        "Handle Back with an OnBackPressedCallback or OnBackInvokedCallback, or for now set"
            + " android:enableOnBackInvokedCallback to false.");
  }

  @Override
  void hook() {
    // The system's own callback, under its name on level 33 and its later one.
    on("android.app.Activity", "navigateBack", this::noticeBypass);
    on("android.app.Activity", "onBackInvoked", this::noticeBypass);
  }

  @Override
  void switched() {
    boolean byDefault = Math.min(Build.VERSION.SDK_INT, app.target) >= BY_DEFAULT;
    List<String> stated = app.manifest().values("application", ATTRIBUTE);
    if (stated.isEmpty() ? byDefault : stated.contains("true")) {
      ApplicationInfo info = app.installed.application;
      int flag =
          Reflect.get(ApplicationInfo.class, "PRIVATE_FLAG_EXT_ENABLE_ON_BACK_INVOKED_CALLBACK");
      info.privateFlagsExt = withFlag(info.privateFlagsExt, flag);
    }
    if (Build.VERSION.SDK_INT >= PER_ACTIVITY) {
      app.components("activity")
          .filter(activity -> activity.get(ATTRIBUTE) != null)
          .forEach(this::override);
    }
  }

  private void override(ManifestElement declared) {
    String choice = declared.get(ATTRIBUTE).equals("true") ? "ENABLE" : "DISABLE";
    int flag =
        Reflect.get(ActivityInfo.class, "PRIVATE_FLAG_" + choice + "_ON_BACK_INVOKED_CALLBACK");
    String name = app.className(declared);
    for (var activity : app.installed.activities) {
      if (name.equals(activity.info().name) || name.equals(activity.info().targetActivity)) {
        activity.info().privateFlags = withFlag(activity.info().privateFlags, flag);
      }
    }
  }

  private int withFlag(int flags, int flag) {
    return isInForce() ? flags | flag : flags & ~flag;
  }

  private Object noticeBypass(Call call) throws Throwable {
    String handler =
        call.self().getClass().getMethod("onBackPressed").getDeclaringClass().getName();
    boolean handled =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames.anyMatch(frame -> frame.getMethodName().endsWith("onBackPressed")));
    // AndroidX overrides it too, and registers a callback of its own whenever it has work to do.
    if (!handled && !handler.matches("androidx?\\..*")) {
      report();
    }
    return call.proceed();
  }
}
