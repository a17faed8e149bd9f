package lockstep.sim.screen;

import android.graphics.Rect;
import android.os.Build;
import android.view.Gravity;
import android.view.View;
import android.view.WindowInsets;
import android.view.WindowManager.LayoutParams;

/** Where a window goes, by the rules of Android's window manager. */
record WindowLayout(Decor decor, Rect frame, Rect limits, Rect container, boolean resizes) {
  private static final int SDK = Build.VERSION.SDK_INT;
  private static final int NO_LIMIT = 100_000;

  @SuppressWarnings("deprecation") // Apps still ask to be resized.
  static WindowLayout of(Window window, Decor decor) {
    LayoutParams attributes = window.attributes;
    boolean resizes =
        (attributes.softInputMode & LayoutParams.SOFT_INPUT_MASK_ADJUST)
            == LayoutParams.SOFT_INPUT_ADJUST_RESIZE;
    boolean inScreen = window.has(LayoutParams.FLAG_LAYOUT_IN_SCREEN);
    Rect limits = SDK >= 30 ? fitInsets(attributes, decor) : fitFlags(window, decor, resizes);
    Rect container = new Rect(window.parent != null && !inScreen ? window.parent.frame() : limits);
    if (window.parent == null && resizes && !inScreen && decor.keyboard() != null) {
      container.bottom = Math.min(container.bottom, decor.keyboard().top);
    }
    if (window.has(LayoutParams.FLAG_LAYOUT_NO_LIMITS)) {
      limits = new Rect(-NO_LIMIT, -NO_LIMIT, NO_LIMIT, NO_LIMIT);
    }
    Rect frame = new Rect();
    Gravity.apply(
        attributes.gravity,
        size(attributes.width, window.requestedWidth, container.width()),
        size(attributes.height, window.requestedHeight, container.height()),
        container,
        (int) (attributes.x + attributes.horizontalMargin * container.width()),
        (int) (attributes.y + attributes.verticalMargin * container.height()),
        frame);
    Gravity.applyDisplay(attributes.gravity, limits, frame);
    return new WindowLayout(decor, frame, limits, container, resizes);
  }

  private static int size(int declared, int measured, int available) {
    if (declared == LayoutParams.MATCH_PARENT) {
      return available;
    }
    return measured >= 0 ? measured : declared >= 0 ? declared : available;
  }

  /** From level 30 a window says which insets it keeps clear of. */
  private static Rect fitInsets(LayoutParams attributes, Decor decor) {
    int types = attributes.getFitInsetsTypes();
    boolean always = attributes.isFitInsetsIgnoringVisibility();
    return decor.without(
        (types & WindowInsets.Type.statusBars()) != 0 && (always || decor.statusShown()),
        (types & WindowInsets.Type.navigationBars()) != 0 && (always || decor.navigationShown()),
        (types & WindowInsets.Type.ime()) != 0);
  }

  @SuppressWarnings("deprecation") // These flags are all that levels before 30 have.
  private static Rect fitFlags(Window window, Decor decor, boolean resizes) {
    int systemUi =
        window.attributes.systemUiVisibility | window.attributes.subtreeSystemUiVisibility;
    if (window.has(LayoutParams.FLAG_LAYOUT_IN_SCREEN)) {
      boolean underNavigation =
          window.has(LayoutParams.FLAG_DRAWS_SYSTEM_BAR_BACKGROUNDS)
              || (systemUi & View.SYSTEM_UI_FLAG_LAYOUT_HIDE_NAVIGATION) != 0;
      return decor.without(false, decor.navigationShown() && !underNavigation, false);
    }
    return decor.without(
        decor.statusShown(), decor.navigationShown(), resizes && window.parent == null);
  }

  Rect contentInsets() {
    return insetsTo(decor.without(decor.statusShown(), decor.navigationShown(), resizes));
  }

  Rect visibleInsets() {
    return insetsTo(visibleArea());
  }

  Rect stableInsets() {
    return insetsTo(decor.without(true, true, false));
  }

  Rect visibleArea() {
    return decor.without(decor.statusShown(), decor.navigationShown(), true);
  }

  private Rect insetsTo(Rect area) {
    return new Rect(
        Math.max(0, area.left - frame.left),
        Math.max(0, area.top - frame.top),
        Math.max(0, frame.right - area.right),
        Math.max(0, frame.bottom - area.bottom));
  }
}
