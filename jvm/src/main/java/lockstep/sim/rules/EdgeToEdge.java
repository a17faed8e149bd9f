package lockstep.sim.rules;

import android.app.Activity;
import android.graphics.Rect;
import android.view.View;
import android.view.ViewGroup;
import lockstep.sim.link.Reflect;

/**
 * PhoneWindow enforces this by itself, with its opt-out. Drawing under a bar is what it is for, so
 * the rule is reported only when a control that cannot scroll clear has come to lie under one.
 */
final class EdgeToEdge extends Rule {
  EdgeToEdge() {
    super(
        "edge-to-edge",
        Range.from(35, 35),
        "The app's content extends under the status and navigation bars, and under the keyboard.",
        "Pad the content by the window's insets, the keyboard's too, with fitsSystemWindows or"
            + " setOnApplyWindowInsetsListener.");
  }

  @Override
  void inspect(Activity top) {
    View page = top.getWindow().peekDecorView();
    if (page == null
        || page.getRootWindowInsets() == null
        || !Reflect.<Boolean>get(top.getWindow(), "mEdgeToEdgeEnforced")) {
      return;
    }
    Rect clear = new Rect(0, 0, page.getWidth(), page.getHeight());
    int covers = android.view.WindowInsets.Type.systemBars() | android.view.WindowInsets.Type.ime();
    clear.inset(page.getRootWindowInsets().getInsets(covers));
    if (hasControlOutside(page, clear)) {
      report();
    }
  }

  private static boolean hasControlOutside(View view, Rect clear) {
    Rect bounds = new Rect();
    if (view.getVisibility() != View.VISIBLE
        || !view.getGlobalVisibleRect(bounds)
        || view.canScrollVertically(1)) {
      return false;
    }
    if (view.isClickable() && !clear.contains(bounds.centerX(), bounds.centerY())) {
      return true;
    }
    if (view instanceof ViewGroup group) {
      for (int i = 0; i < group.getChildCount(); i++) {
        if (hasControlOutside(group.getChildAt(i), clear)) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  void hook() {
    answerWhileSuspended("com.android.internal.policy.PhoneWindow", "isEdgeToEdgeEnforced", false);
  }
}
