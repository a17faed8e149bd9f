package lockstep.sim.screen;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Outline;
import android.graphics.Paint;
import android.graphics.Path;
import android.graphics.Rect;
import android.graphics.RectF;
import android.view.View;
import lockstep.sim.link.Reflect;

/** The two things that only Android's hardware renderer does with an outline: shadow and clip. */
final class Outlines {
  private static final int SHADOW_RINGS = 3;
  private static final int RING_ALPHA = 12;
  private static final float WIDEST_SHADOW = 12;

  private Outlines() {}

  /** Called with the canvas in the parent's coordinates, before the child is drawn. */
  static void apply(View child, Canvas canvas) {
    if (child.getZ() <= 0 && !child.getClipToOutline() || child.getAnimation() != null) {
      return;
    }
    int saved = canvas.save();
    canvas.translate(child.getLeft(), child.getTop());
    canvas.concat(child.getMatrix());
    drawShadow(child, canvas);
    canvas.restoreToCount(saved);
    Path shape = child.getClipToOutline() ? shapeOf(outlineOf(child)) : null;
    if (shape != null) {
      shape.transform(child.getMatrix());
      shape.offset(child.getLeft(), child.getTop());
      canvas.clipPath(shape);
    }
  }

  /** A few faint rings: enough to show a white card on a white page, and the same on each level. */
  static void drawShadow(View view, Canvas canvas) {
    Outline outline = view.getZ() > 0 ? outlineOf(view) : null;
    Path shape = outline == null || outline.getAlpha() == 0 ? null : shapeOf(outline);
    if (shape == null) {
      return;
    }
    Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);
    paint.setStyle(Paint.Style.STROKE);
    paint.setColor(
        Color.argb(Math.round(RING_ALPHA * view.getAlpha() * outline.getAlpha()), 0, 0, 0));
    for (int ring = 1; ring <= SHADOW_RINGS; ring++) {
      paint.setStrokeWidth(2 * Math.min(view.getZ(), WIDEST_SHADOW) * ring / SHADOW_RINGS);
      canvas.drawPath(shape, paint);
    }
  }

  private static Outline outlineOf(View view) {
    Outline outline = new Outline();
    if (view.getOutlineProvider() != null) {
      view.getOutlineProvider().getOutline(view, outline);
    }
    return outline;
  }

  private static Path shapeOf(Outline outline) {
    Rect rect = new Rect();
    if (outline.getRect(rect)) {
      Path shape = new Path();
      shape.addRoundRect(
          new RectF(rect), outline.getRadius(), outline.getRadius(), Path.Direction.CW);
      return shape;
    }
    return outline.isEmpty() ? null : new Path(Reflect.<Path>get(outline, "mPath"));
  }
}
