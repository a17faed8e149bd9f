package lockstep.sim.screen;

import android.graphics.Rect;
import android.os.Build;
import android.view.InsetsSource;
import android.view.InsetsState;
import android.view.WindowInsets;
import lockstep.sim.link.Reflect;

/** What the system shows over the app. {@code keyboard} is null while it is closed. */
record Decor(
    Rect display,
    Rect statusBar,
    boolean statusShown,
    Rect navigationBar,
    boolean navigationShown,
    Rect keyboard) {
  private static final int ITYPE_STATUS_BAR = 0;
  private static final int ITYPE_NAVIGATION_BAR = 1;

  /** The display less the chosen parts. */
  Rect without(boolean status, boolean navigation, boolean withoutKeyboard) {
    Rect area = new Rect(display);
    if (status) {
      area.top = statusBar.bottom;
    }
    if (navigation && navigationBar.left > 0) {
      area.right = navigationBar.left;
    } else if (navigation) {
      area.bottom = navigationBar.top;
    }
    if (withoutKeyboard && keyboard != null) {
      area.bottom = keyboard.top;
    }
    return area;
  }

  /** The same, in the form that levels from 30 on take. */
  InsetsState insetsState() {
    InsetsState state = new InsetsState();
    state.setDisplayFrame(display);
    int ime =
        Reflect.get(
            Build.VERSION.SDK_INT >= 34 ? InsetsSource.class : InsetsState.class,
            Build.VERSION.SDK_INT >= 34 ? "ID_IME" : "ITYPE_IME");
    state.addSource(
        source(ITYPE_STATUS_BAR, WindowInsets.Type.statusBars(), statusBar, statusShown));
    state.addSource(
        source(
            ITYPE_NAVIGATION_BAR,
            WindowInsets.Type.navigationBars(),
            navigationBar,
            navigationShown));
    state.addSource(
        source(
            ime,
            WindowInsets.Type.ime(),
            keyboard == null ? new Rect() : keyboard,
            keyboard != null));
    return state;
  }

  private static InsetsSource source(int id, int type, Rect frame, boolean visible) {
    InsetsSource source =
        Build.VERSION.SDK_INT >= 34
            ? new InsetsSource(id, type)
            : Reflect.create(InsetsSource.class, id);
    Reflect.call(source, "setFrame", frame);
    Reflect.call(source, "setVisible", visible);
    return source;
  }
}
