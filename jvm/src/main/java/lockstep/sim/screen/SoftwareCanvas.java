package lockstep.sim.screen;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.RenderNode;
import android.view.View;
import lockstep.sim.link.Reflect;

/**
 * A canvas that views can treat as the hardware one they were written for. With no bitmap it keeps
 * nothing, and serves to run their drawing code for what that does besides.
 */
final class SoftwareCanvas extends Canvas {
  final boolean keepsPixels;

  /** The view being drawn, whose size a hardware canvas reports as its own. */
  View view;

  SoftwareCanvas() {
    keepsPixels = false;
    allowHardwareFeatures();
  }

  SoftwareCanvas(Bitmap bitmap) {
    super(bitmap);
    keepsPixels = true;
    allowHardwareFeatures();
  }

  private void allowHardwareFeatures() {
    for (String field : new String[] {"mAllowHwBitmapsInSwMode", "mAllowHwFeaturesInSwMode"}) {
      if (Reflect.has(this, field)) {
        Reflect.set(this, field, true);
      }
    }
  }

  @Override
  public int getWidth() {
    return view == null ? super.getWidth() : view.getWidth();
  }

  @Override
  public int getHeight() {
    return view == null ? super.getHeight() : view.getHeight();
  }

  @Override
  public boolean quickReject(float left, float top, float right, float bottom) {
    return keepsPixels && super.quickReject(left, top, right, bottom);
  }

  @Override
  @SuppressWarnings("deprecation") // Views call this one before level 30.
  public boolean quickReject(float left, float top, float right, float bottom, EdgeType type) {
    return keepsPixels && super.quickReject(left, top, right, bottom, type);
  }

  @Override
  public void drawRenderNode(RenderNode node) {
    // A display list cannot be played back in software.
  }
}
