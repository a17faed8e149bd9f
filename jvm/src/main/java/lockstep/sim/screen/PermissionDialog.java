package lockstep.sim.screen;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Rect;
import android.os.Build;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import lockstep.sim.system.SystemServer;

/** The system's permission dialog, with the ids that its buttons have on a phone. */
final class PermissionDialog {
  private static final int ROW_DP = 56;
  private static final int MARGIN_DP = 24;
  private static final int TEXT_DP = 12;
  private static final int DIM = 0x99000000;

  private final SystemServer system;
  private final Display display;
  private final String owner;

  PermissionDialog(SystemServer system) {
    this.system = system;
    this.display = system.display();
    this.owner = system.stack().top().info().packageName;
  }

  private Rect rows(int first, int count) {
    Rect screen = display.bounds();
    int height = display.pixels(ROW_DP);
    int top = screen.centerY() - 3 * height / 2 + first * height;
    int margin = display.pixels(MARGIN_DP);
    return new Rect(margin, top, screen.right - margin, top + count * height);
  }

  Node tree() {
    String question =
        "Allow this app to " + system.stack().top().permissionRequest().question() + "?";
    Node dialog = node("LinearLayout", "grant_dialog", null, rows(0, 3));
    dialog.children.add(node("TextView", "permission_message", question, rows(0, 1)));
    dialog.children.add(node("Button", "permission_allow_button", "Allow", rows(1, 1)));
    String deny = Build.VERSION.SDK_INT >= 31 ? "Don’t allow" : "Deny";
    dialog.children.add(node("Button", "permission_deny_button", deny, rows(2, 1)));
    for (int i = 0; i < dialog.children.size(); i++) {
      dialog.children.get(i).index = i;
    }
    return dialog;
  }

  @SuppressWarnings("deprecation") // The constructor is public only from level 30.
  private Node node(String widget, String id, String text, Rect bounds) {
    AccessibilityNodeInfo info = AccessibilityNodeInfo.obtain();
    info.setPackageName(owner);
    info.setClassName("android.widget." + widget);
    info.setViewIdResourceName(owner + ":id/" + id);
    info.setText(text);
    info.setBoundsInScreen(bounds);
    info.setEnabled(true);
    info.setClickable(widget.equals("Button"));
    return new Node(info, null, View.NO_ID);
  }

  void tap(int x, int y) {
    if (rows(1, 2).contains(x, y)) {
      system.activities().answerPermission(rows(1, 1).contains(x, y));
    }
  }

  void paint(Canvas canvas) {
    canvas.drawColor(DIM);
    Painter.fill(canvas, rows(0, 3), Color.WHITE);
    Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);
    paint.setTextAlign(Paint.Align.CENTER);
    paint.setTextSize(display.pixels(TEXT_DP));
    for (Node row : tree().children) {
      canvas.drawText(
          row.info.getText().toString(), row.bounds().centerX(), row.bounds().centerY(), paint);
    }
  }
}
