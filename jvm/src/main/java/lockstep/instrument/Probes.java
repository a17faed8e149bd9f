package lockstep.instrument;

import android.content.DialogInterface;
import android.content.SharedPreferences;
import android.text.Editable;
import android.text.method.PasswordTransformationMethod;
import android.util.Log;
import android.view.MenuItem;
import android.view.View;
import android.view.ViewGroup;
import android.widget.AdapterView;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * What probes call, inside the app. This class is copied into the APK by a compiler that knows only
 * Java 7: no lambdas, no nested classes, and no {@code +} on strings.
 */
public final class Probes {
  private static final int TEXT_LIMIT = 200;
  private static final ConcurrentMap<String, Boolean> SEEN = new ConcurrentHashMap<>();
  private static final ThreadLocal<List<Object>> ARGUMENTS = new ThreadLocal<>();

  private Probes() {}

  public static void methodOnce(String method) {
    if (!SEEN.containsKey(method) && SEEN.putIfAbsent(method, Boolean.TRUE) == null) {
      method(method);
    }
  }

  public static void method(String method) {
    StringBuilder line = new StringBuilder("InstruAPK;;").append(method).append(";;");
    Log.i("InstruAPK", line.append(System.currentTimeMillis()).toString());
  }

  public static void call(String site) {
    Log.i("LockstepCall", site);
  }

  public static void argument(int value) {
    argument(Integer.valueOf(value));
  }

  public static void argument(Object value) {
    if (ARGUMENTS.get() == null) {
      ARGUMENTS.set(new ArrayList<Object>());
    }
    ARGUMENTS.get().add(value);
  }

  /** Logs the handler and then, if its first argument is of a known kind, DDroid's line for it. */
  public static void event(String handler) {
    List<Object> arguments = ARGUMENTS.get();
    ARGUMENTS.remove();
    StringBuilder line = new StringBuilder(handler);
    try {
      String detail = arguments == null ? null : describe(handler, arguments);
      if (detail != null) {
        line.append(";;").append(detail);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      // The app must behave as it does without probes, so the event goes without its detail.
    }
    Log.i("LockstepEvent", line.toString());
  }

  private static String describe(String handler, List<Object> arguments)
      throws ReflectiveOperationException {
    Object first = arguments.get(0);
    Object second = arguments.size() > 1 ? arguments.get(1) : null;
    if (first instanceof AdapterView && second instanceof View) {
      return pair(firstText((View) second), "");
    }
    if (first instanceof TextView && handler.endsWith("/onEditorAction")) {
      return pair(((TextView) first).getText(), second);
    }
    if (first instanceof View) {
      View view = (View) first;
      int[] corner = new int[2];
      view.getLocationOnScreen(corner);
      StringBuilder line = new StringBuilder(pair(view.getId(), view.getContext()));
      return line.append("/(")
          .append(corner[0])
          .append(',')
          .append(corner[1])
          .append(')')
          .toString();
    }
    if (first instanceof MenuItem) {
      return pair(((MenuItem) first).getItemId(), ((MenuItem) first).getTitle());
    }
    if (first instanceof Editable) {
      return pair(first, "");
    }
    if (first instanceof DialogInterface) {
      return pair(first, second);
    }
    if (first instanceof SharedPreferences) {
      return pair("", second);
    }
    if (handler.contains("/onPreference")) {
      // By reflection, since the framework and each support library have their own Preference.
      Class<?> type = first.getClass();
      Object other = second != null ? second : type.getMethod("getContext").invoke(first);
      return pair(type.getMethod("getTitle").invoke(first), other);
    }
    return null;
  }

  private static CharSequence firstText(View view) {
    if (view instanceof TextView) {
      return ((TextView) view).getText();
    }
    for (int i = 0; view instanceof ViewGroup && i < ((ViewGroup) view).getChildCount(); i++) {
      CharSequence text = firstText(((ViewGroup) view).getChildAt(i));
      if (text != null && text.length() > 0) {
        return text;
      }
    }
    return null;
  }

  private static String pair(Object left, Object right) {
    return new StringBuilder(text(left)).append('/').append(text(right)).toString();
  }

  /** Other objects go by their class, since their toString is the app's code. */
  private static String text(Object value) {
    if (value instanceof Editable && isPassword((Editable) value)) {
      return "(password)";
    }
    if (value instanceof CharSequence || value instanceof Number || value instanceof Boolean) {
      String text = value.toString().replace('\n', ' ').replace('\r', ' ');
      return text.substring(0, Math.min(text.length(), TEXT_LIMIT));
    }
    return value == null ? "" : value.getClass().getName();
  }

  private static boolean isPassword(Editable text) {
    return text.getSpans(0, text.length(), PasswordTransformationMethod.class).length > 0;
  }
}
