package lockstep.sim.rules;

import android.app.ActivityThread;
import android.content.pm.ActivityInfo;
import android.content.res.Resources;
import android.content.res.TypedArray;
import lockstep.sim.link.Call;
import lockstep.sim.link.Reflect;

/**
 * Activity.onCreate's own check, and the one in level 26's ActivityRecord. Level 27 has neither.
 */
final class TranslucentOrientation extends Rule {
  TranslucentOrientation() {
    super(
        "translucent-orientation",
        new Range(26, 26, 27),
        "On Android 8.0 alone, a translucent or floating activity that fixes its orientation throws"
            + " IllegalStateException.",
        "Leave the orientation to the activity behind it, or make its theme opaque on level 26.");
  }

  @Override
  void hook() {
    overhear("android.app.Activity", "onCreate", "Only fullscreen");
    answerWhileSuspended("android.content.pm.ActivityInfo", "isTranslucentOrFloating", false);
  }

  @Override
  void enforce() {
    intercept(this::check, "setRequestedOrientation");
  }

  private Object check(Call call) throws Throwable {
    if (Reflect.<Boolean>call(ActivityInfo.class, "isFixedOrientation", call.<Integer>arg(1))
        && isTranslucent(app.system.stack().find(call.arg(0)).info())) {
      throw refuse(new IllegalStateException("Only fullscreen activities can request orientation"));
    }
    return call.proceed();
  }

  /** By the manifest's theme, which is the only one that the system server sees. */
  private static boolean isTranslucent(ActivityInfo activity) {
    Resources.Theme theme = ActivityThread.currentApplication().getResources().newTheme();
    theme.applyStyle(activity.getThemeResource(), true);
    TypedArray window = theme.obtainStyledAttributes(com.android.internal.R.styleable.Window);
    boolean translucent = ActivityInfo.isTranslucentOrFloating(window);
    window.recycle();
    return translucent;
  }
}
