package lockstep.sim.screen;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Rect;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.List;
import lockstep.sim.link.Call;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.Clock;
import lockstep.sim.system.ActivityRecord;
import lockstep.sim.system.SystemServer;

/**
 * Draws the app. In each frame the views that changed run their drawing code, as on a phone, since
 * that is also what moves drawers and flings; but pixels are made only for a screenshot.
 */
public final class Painter {
  private static final int PFLAG_DRAWN = 0x20;
  private static final int KEYBOARD_GREY = 0xffe8eaed;
  private static final int STAND_IN_GREY = 0xff607d8b;

  /** The JDK copies what it writes, and a copy this small needs no fresh pages. */
  private static final int BYTES_PER_WRITE = 64 << 10;

  @SuppressWarnings("deprecation") // Older apps still set the translucent flags.
  private static final int DRAWS_UNDER_BARS =
      LayoutParams.FLAG_DRAWS_SYSTEM_BAR_BACKGROUNDS
          | LayoutParams.FLAG_TRANSLUCENT_STATUS
          | LayoutParams.FLAG_TRANSLUCENT_NAVIGATION;

  private final SystemServer system;
  private int frames;
  private List<Integer> painted;
  private Bitmap bitmap;
  private ByteBuffer pixels;

  /** Registers hooks, so it must be made before the framework starts. */
  public Painter(SystemServer system) {
    this.system = system;
    Hooks.on("android.view.ViewRootImpl", "draw", this::drawFrame);
    Hooks.on("android.view.ViewGroup", "drawChild", Painter::drawChild);
    Hooks.skip("android.view.ViewRootImpl", "enableHardwareAcceleration");
    // These come and go with the clock, so they would only cost frames and differ in pictures.
    Hooks.skip("android.widget.Editor", "isCursorVisible");
    Hooks.skip("android.view.View", "awakenScrollBars");
  }

  private Object drawFrame(Call call) {
    ViewRootImpl root = call.self();
    Reflect.call(root, "scrollToRectOrFocus", null, true);
    Reflect.set(root, "mCurScrollY", Reflect.get(root, "mScrollY"));
    Reflect.<Rect>get(root, "mDirty").setEmpty();
    Object attachInfo = Reflect.get(root, "mAttachInfo");
    Reflect.set(attachInfo, "mDrawingTime", Clock.uptime());
    View view = root.getView();
    if (Reflect.<Boolean>get(attachInfo, "mViewScrollChanged")) {
      Reflect.set(attachInfo, "mViewScrollChanged", false);
      Reflect.call(view.getViewTreeObserver(), "dispatchOnScrollChanged");
    }
    view.getViewTreeObserver().dispatchOnDraw();
    Reflect.set(root, "mIsAnimating", false);
    draw(view, new SoftwareCanvas());
    frames++;
    return false;
  }

  private static void draw(View view, SoftwareCanvas canvas) {
    canvas.view = view;
    Reflect.set(View.class, view, "mPrivateFlags", flagsOf(view) | PFLAG_DRAWN);
    view.draw(canvas);
    canvas.view = null;
  }

  private static int flagsOf(View view) {
    return Reflect.get(View.class, view, "mPrivateFlags");
  }

  private static Object drawChild(Call call) throws Throwable {
    if (!(call.args()[0] instanceof SoftwareCanvas canvas)) {
      return call.proceed();
    }
    View child = call.arg(1);
    boolean unchanged =
        !child.isDirty() && (flagsOf(child) & PFLAG_DRAWN) != 0 && child.getAnimation() == null;
    if (!canvas.keepsPixels && unchanged) {
      return false;
    }
    View parent = canvas.view;
    int saved = canvas.save();
    canvas.view = child;
    try {
      if (canvas.keepsPixels) {
        Outlines.apply(child, canvas);
      }
      return call.proceed();
    } finally {
      canvas.view = parent;
      canvas.restoreToCount(Math.max(1, saved));
    }
  }

  /** Writes the screen as RGBA rows. Does nothing if the file shows it already. */
  public void screenshot(Path file) {
    List<Integer> state = List.of(frames, system.windows().changes(), system.lifecycle().changes());
    if (state.equals(painted)) {
      return;
    }
    Rect size = system.display().bounds();
    if (bitmap == null
        || bitmap.getWidth() != size.width()
        || bitmap.getHeight() != size.height()) {
      bitmap = Bitmap.createBitmap(size.width(), size.height(), Bitmap.Config.ARGB_8888);
      pixels = ByteBuffer.allocate(Math.ceilDiv(bitmap.getByteCount(), Long.BYTES) * Long.BYTES);
    }
    SoftwareCanvas canvas = new SoftwareCanvas(bitmap);
    canvas.setDensity(system.display().density());
    paint(canvas);
    bitmap.copyPixelsToBuffer(pixels.clear());
    if (storesBlueFirst()) {
      swapRedAndBlue(pixels.array());
    }
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      int length = bitmap.getByteCount();
      for (int at = 0; at < length; at += BYTES_PER_WRITE) {
        out.write(pixels.array(), at, Math.min(BYTES_PER_WRITE, length - at));
      }
      out.setLength(length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    painted = state;
  }

  /** The native runtime's byte order depends on the level and the machine. */
  private static boolean storesBlueFirst() {
    Bitmap probe = Bitmap.createBitmap(1, 1, Bitmap.Config.ARGB_8888);
    probe.eraseColor(Color.BLUE);
    ByteBuffer pixel = ByteBuffer.allocate(4);
    probe.copyPixelsToBuffer(pixel);
    probe.recycle();
    return pixel.get(0) != 0;
  }

  private static void swapRedAndBlue(byte[] pixels) {
    ByteBuffer bytes = ByteBuffer.wrap(pixels).order(ByteOrder.LITTLE_ENDIAN);
    // Two pixels at a time, as the quick compiler makes no vector code.
    LongBuffer all = bytes.asLongBuffer();
    long[] run = new long[2048];
    for (int at = 0; at < all.capacity(); at += run.length) {
      int count = Math.min(run.length, all.capacity() - at);
      all.get(at, run, 0, count);
      for (int i = 0; i < count; i++) {
        long pair = run[i];
        long difference = (pair ^ pair >> 16) & 0xff000000ffL;
        run[i] = pair ^ difference ^ difference << 16;
      }
      all.put(at, run, 0, count);
    }
  }

  private void paint(SoftwareCanvas canvas) {
    ActivityRecord top = system.stack().top();
    boolean covered = top.outside() != null && top.permissionRequest() == null;
    canvas.drawColor(covered ? STAND_IN_GREY : Color.BLACK);
    boolean appDrawsBars = false;
    for (Window window : covered ? List.<Window>of() : system.windows().shown()) {
      if (window.has(LayoutParams.FLAG_DIM_BEHIND)) {
        canvas.drawColor(Color.argb(Math.round(255 * window.attributes.dimAmount), 0, 0, 0));
      }
      paint(window, canvas);
      appDrawsBars |= window.fillsScreen() && window.has(DRAWS_UNDER_BARS);
    }
    Decor decor = system.windows().decor();
    if (top.permissionRequest() != null) {
      new PermissionDialog(system).paint(canvas);
    }
    fill(canvas, decor.keyboard(), KEYBOARD_GREY);
    if (!appDrawsBars) {
      fill(canvas, decor.statusShown() ? decor.statusBar() : null, Color.BLACK);
      fill(canvas, decor.navigationShown() ? decor.navigationBar() : null, Color.BLACK);
    }
  }

  private void paint(Window window, SoftwareCanvas canvas) {
    Rect frame = window.frame();
    int saved = canvas.save();
    canvas.translate(frame.left, frame.top);
    Outlines.drawShadow(window.view(), canvas);
    Rect margin = window.attributes.surfaceInsets;
    canvas.clipRect(
        -margin.left, -margin.top, frame.width() + margin.right, frame.height() + margin.bottom);
    if (window.attributes.alpha < 1) {
      canvas.saveLayerAlpha(null, Math.round(255 * window.attributes.alpha));
    }
    canvas.translate(0, -window.pan());
    // The margin is for shadows: a view that fills the canvas with a colour must not reach it.
    if (window.parent == null) {
      canvas.clipRect(0, 0, window.view().getWidth(), window.view().getHeight());
    }
    draw(window.view(), canvas);
    canvas.restoreToCount(saved);
  }

  static void fill(Canvas canvas, Rect area, int color) {
    if (area != null) {
      Paint paint = new Paint();
      paint.setColor(color);
      canvas.drawRect(area, paint);
    }
  }
}
