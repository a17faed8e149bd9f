package lockstep.sim.screen;

import android.graphics.Matrix;
import android.graphics.Rect;
import android.graphics.RectF;
import android.os.Build;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** One node of the accessibility tree: a view, or one of the virtual nodes that a view provides. */
final class Node {
  final AccessibilityNodeInfo info;
  final List<Node> children = new ArrayList<>();

  /** The view, or the provider of a virtual node. Null for a node of the system's. */
  final View view;

  /** {@link View#NO_ID} unless the node is virtual. */
  final int virtualId;

  int index;

  /** As {@link Links#of} gives them. */
  String links = "";

  Node(AccessibilityNodeInfo info, View view, int virtualId) {
    this.info = info;
    this.view = view;
    this.virtualId = virtualId;
  }

  boolean isView() {
    return view != null && virtualId == View.NO_ID;
  }

  /** A label whose text is kept in an editable buffer also calls itself editable. */
  boolean isField() {
    return info.isEditable() && (!isView() || view.onCheckIsTextEditor());
  }

  /** The ids of the actions that the app has added for screen readers, by their labels. */
  Map<String, Integer> customActions() {
    Map<String, Integer> actions = new LinkedHashMap<>();
    for (AccessibilityNodeInfo.AccessibilityAction action : info.getActionList()) {
      // Android's own are single bits, or ids of its resources.
      boolean isAndroids = Integer.bitCount(action.getId()) == 1 || action.getId() >>> 24 == 1;
      if (!isAndroids && action.getLabel() != null) {
        actions.put(action.getLabel().toString().replace('\n', ' '), action.getId());
      }
    }
    return actions;
  }

  Rect bounds() {
    Rect bounds = new Rect();
    info.getBoundsInScreen(bounds);
    return bounds;
  }

  /** This node and all below it, parents first. */
  Stream<Node> all() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(Node::all));
  }

  /** Writes the subtree as {@code uiautomator dump} does, with the protocol's extra attributes. */
  void write(StringBuilder xml, Rect screen) {
    xml.append("<node");
    text(xml, "index", Integer.toString(index));
    text(xml, "text", info.getText());
    text(xml, "resource-id", info.getViewIdResourceName());
    text(xml, "class", info.getClassName());
    text(xml, "package", info.getPackageName());
    text(xml, "content-desc", info.getContentDescription());
    flag(xml, "checkable", info.isCheckable());
    flag(xml, "checked", isChecked());
    flag(xml, "clickable", info.isClickable());
    flag(xml, "enabled", info.isEnabled());
    flag(xml, "focusable", info.isFocusable());
    flag(xml, "focused", info.isFocused());
    flag(xml, "scrollable", info.isScrollable());
    flag(xml, "long-clickable", info.isLongClickable());
    flag(xml, "password", info.isPassword());
    flag(xml, "selected", info.isSelected());
    Rect bounds = bounds();
    text(xml, "bounds", (bounds.intersect(screen) ? bounds : new Rect()).toShortString());
    text(xml, "full-bounds", fullBounds().toShortString());
    text(xml, "hint", hint());
    if (isField()) {
      flag(xml, "editable", true);
      text(xml, "input-type", Integer.toString(info.getInputType()));
      if (info.getMaxTextLength() > 0) {
        text(xml, "max-text-length", Integer.toString(info.getMaxTextLength()));
      }
      if (info.isContentInvalid()) {
        text(xml, "error", info.getError());
      }
    }
    if (!customActions().isEmpty()) {
      text(xml, "custom-actions", String.join("\n", customActions().keySet()));
    }
    if (isView()) {
      text(xml, "view-class", view.getClass().getName());
    }
    if (info.isScrollable()) {
      text(xml, "scrolls", scrolls());
    }
    if (isPaged()) {
      flag(xml, "paged", true);
    }
    if (Build.VERSION.SDK_INT >= 28 && info.isHeading()) {
      flag(xml, "heading", true);
    }
    if (!links.isEmpty()) {
      text(xml, "links", links);
    }
    xml.append('>');
    children.forEach(child -> child.write(xml, screen));
    xml.append("</node>");
  }

  @SuppressWarnings("deprecation") // Its successor came with level 36.
  private boolean isChecked() {
    return info.isChecked();
  }

  private CharSequence hint() {
    if (Build.VERSION.SDK_INT >= 26) {
      return info.getHintText();
    }
    return isView() && view instanceof TextView field ? field.getHint() : null;
  }

  private Rect fullBounds() {
    if (!isView()) {
      return bounds();
    }
    Matrix toScreen = new Matrix();
    view.transformMatrixToGlobal(toScreen);
    RectF full = new RectF(0, 0, view.getWidth(), view.getHeight());
    toScreen.mapRect(full);
    int[] origin = new int[2];
    view.getRootView().getLocationOnScreen(origin);
    Matrix rootToScreen = new Matrix();
    view.getRootView().transformMatrixToGlobal(rootToScreen);
    // Levels differ on whether that matrix includes the window's place.
    float[] assumed = new float[2];
    rootToScreen.mapPoints(assumed);
    full.offset(origin[0] - assumed[0], origin[1] - assumed[1]);
    Rect rounded = new Rect();
    full.round(rounded);
    return rounded;
  }

  /** A ScrollView with padding denies that it can scroll its last pixels, but offers the action. */
  private String scrolls() {
    StringJoiner sides = new StringJoiner(" ");
    if (offers(android.R.id.accessibilityActionScrollUp)
        || isView() && view.canScrollVertically(-1)) {
      sides.add("up");
    }
    if (offers(android.R.id.accessibilityActionScrollDown)
        || isView() && view.canScrollVertically(1)) {
      sides.add("down");
    }
    if (offers(android.R.id.accessibilityActionScrollLeft)
        || isView() && view.canScrollHorizontally(-1)) {
      sides.add("left");
    }
    if (offers(android.R.id.accessibilityActionScrollRight)
        || isView() && view.canScrollHorizontally(1)) {
      sides.add("right");
    }
    return sides.toString();
  }

  /** Compose's pagers offer these, and a ViewPager2 does for the list that it holds. */
  private boolean isPaged() {
    return offers(android.R.id.accessibilityActionPageLeft)
        || offers(android.R.id.accessibilityActionPageRight)
        || offers(android.R.id.accessibilityActionPageUp)
        || offers(android.R.id.accessibilityActionPageDown);
  }

  private boolean offers(int action) {
    return info.getActionList().stream().anyMatch(offered -> offered.getId() == action);
  }

  private static void flag(StringBuilder xml, String name, boolean value) {
    xml.append(' ').append(name).append("=\"").append(value).append('"');
  }

  private static void text(StringBuilder xml, String name, CharSequence value) {
    xml.append(' ').append(name).append("=\"");
    String text = value == null ? "" : value.toString();
    int plain = 0;
    while (plain < text.length() && isPlain(text.charAt(plain))) {
      plain++;
    }
    // Most values need no escape, and are copied whole.
    xml.append(text.substring(0, plain));
    for (int i = plain; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      switch (c) {
        case '&', '<', '>', '"', '\n', '\r', '\t' -> xml.append("&#").append(c).append(';');
        default -> xml.appendCodePoint(isAllowedInXml(c) ? c : '?');
      }
    }
    xml.append('"');
  }

  private static boolean isPlain(char c) {
    return c >= ' ' && c <= '~' && c != '&' && c != '<' && c != '>' && c != '"';
  }

  private static boolean isAllowedInXml(int c) {
    return c >= ' ' && (c < 0xD800 || c > 0xDFFF) && c != 0xFFFE && c != 0xFFFF;
  }
}
