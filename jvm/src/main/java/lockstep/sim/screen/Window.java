package lockstep.sim.screen;

import android.graphics.Rect;
import android.view.IWindow;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import java.lang.ref.WeakReference;
import lockstep.sim.link.Reflect;
import lockstep.sim.system.ActivityRecord;

/** One of the app's windows. Its attributes and frame are read from the app's own side. */
final class Window {
  final IWindow client;
  final ViewRootImpl root;
  final LayoutParams attributes;

  /** Null for a window that belongs to no activity. */
  final ActivityRecord activity;

  /** The window that a pop-up is attached to, or null. */
  final Window parent;

  int requestedWidth = -1;
  int requestedHeight = -1;
  boolean viewVisible;

  /** The layout that the app was last given. */
  WindowLayout layout;

  Window(IWindow client, ActivityRecord activity, Window parent) {
    this.client = client;
    this.root = Reflect.<WeakReference<ViewRootImpl>>get(client, "mViewAncestor").get();
    this.attributes = Reflect.get(root, "mWindowAttributes");
    this.activity = activity;
    this.parent = parent;
  }

  View view() {
    return root.getView();
  }

  Rect frame() {
    return Reflect.get(root, "mWinFrame");
  }

  /** How far the window is panned up to keep its focused field above the keyboard. */
  int pan() {
    return Reflect.get(root, "mCurScrollY");
  }

  boolean isShown() {
    return viewVisible && view() != null && (activity == null || activity.isVisible());
  }

  boolean has(int flag) {
    return (attributes.flags & flag) != 0;
  }

  boolean fillsScreen() {
    return parent == null
        && attributes.width == LayoutParams.MATCH_PARENT
        && attributes.height == LayoutParams.MATCH_PARENT;
  }
}
