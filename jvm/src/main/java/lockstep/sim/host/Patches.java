package lockstep.sim.host;

import android.app.Activity;
import android.content.pm.PackageManager;
import android.content.res.Resources;
import android.graphics.Bitmap;
import android.graphics.Color;
import android.graphics.drawable.RippleDrawable;
import android.os.BatteryManager;
import android.os.Handler;
import android.view.View;
import android.view.ViewGroup;
import android.widget.TextView;
import com.android.internal.os.ApplicationSharedMemory;
import java.util.Map;
import java.util.StringJoiner;
import lockstep.sim.link.Call;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.Notes;
import org.robolectric.shadows.ShadowMediaPlayer;

/** The few places where the framework's own code cannot run in a JVM, or must be overheard. */
final class Patches {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "android_id",
          "10c57e9000000001",
          "animator_duration_scale",
          "0",
          "transition_animation_scale",
          "0",
          "window_animation_scale",
          "0");

  /** Settings that every phone has, and that an app may change. */
  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("accelerometer_rotation", "1"),
          Map.entry("adb_enabled", "0"),
          Map.entry("airplane_mode_on", "0"),
          Map.entry("auto_time", "1"),
          Map.entry("default_input_method", "com.android.inputmethod.latin/.LatinIME"),
          Map.entry("device_name", "Lockstep simulator"),
          Map.entry("device_provisioned", "1"),
          Map.entry("enabled_input_methods", "com.android.inputmethod.latin/.LatinIME"),
          Map.entry("haptic_feedback_enabled", "1"),
          Map.entry("location_providers_allowed", "gps,network"),
          Map.entry("navigation_mode", "0"),
          Map.entry("screen_brightness", "102"),
          Map.entry("screen_brightness_mode", "0"),
          Map.entry("screen_off_timeout", "60000"));

  private Patches() {}

  static void register() {
    // Parts of a process's start that reach Android's own java.*, its GPU or its network stack.
    Hooks.skip(
        "android.app.ActivityThread", "setupGraphicsSupport", "initZipPathValidatorCallback");
    Hooks.skip("android.security.net.config.NetworkSecurityConfigProvider", "install");
    Hooks.skip("android.net.Proxy", "setHttpProxyConfiguration", "setHttpProxySystemProperty");
    Hooks.skip("android.net.TrafficStats", "init");
    Hooks.skip("dalvik.system.CloseGuard", "open", "openWithCallSite", "warnIfOpen");
    Hooks.skip(
        "android.graphics.HardwareRenderer",
        "setContextForInit",
        "setPackageName",
        "setDebuggingEnabled");
    Hooks.on(
        "android.graphics.Typeface",
        "setSystemFontMap",
        call -> call.args()[0] == null ? null : call.proceed());

    // The providers of the phone's own ask who calls them, and the stand-in has no context for
    // that.
    Hooks.skip("android.app.AppOpsManager", "checkPackage");
    Hooks.skip("android.view.SurfaceView", "updateSurface", "updateWindow");
    Hooks.on(
        "android.media.MediaPlayer",
        "__constructor__",
        call -> {
          ShadowMediaPlayer.setMediaInfoProvider(source -> new ShadowMediaPlayer.MediaInfo());
          return call.proceed();
        });
    Hooks.on(
        "android.graphics.drawable.AnimatedVectorDrawable",
        "__constructor__",
        Patches::animateOnMainThread);

    // Up to level 30 a ripple is otherwise animated by the render thread, and throws without one.
    Hooks.on(
        "android.graphics.drawable.RippleDrawable",
        "tryRippleEnter",
        call -> {
          Reflect.set(RippleDrawable.class, call.self(), "mForceSoftware", true);
          return call.proceed();
        });

    Hooks.skip("android.ddm.DdmHandleAppName", "setAppName", "sendAPNM");
    Hooks.on(
        "com.android.internal.os.ApplicationSharedMemory",
        "readSystemFeaturesCache",
        call -> new int[Reflect.<Integer>get(PackageManager.class, "SDK_FEATURE_COUNT")]);
    Hooks.skip("android.content.pm.SystemFeaturesCache", "maybeHasFeature");
    Hooks.skip("android.os.DdmSyncStageUpdater", "next");
    Hooks.skip("android.app.ActivityThread", "reportSizeConfigurations");
    Hooks.skip("com.android.internal.os.ApplicationSharedMemory", "closeFileDescriptor");
    Hooks.on(
        "com.android.internal.os.ApplicationSharedMemory",
        "fromFileDescriptor",
        call -> ApplicationSharedMemory.getInstance());
    Hooks.on(
        "com.android.internal.os.ApplicationSharedMemory",
        "setInstance",
        call -> ApplicationSharedMemory.sInstance == null ? call.proceed() : null);
    Hooks.skip("android.window.WindowExtensionsHelper", "initEmbedding");
    for (String method : new String[] {"isUserUnlocked", "isUserUnlockingOrUnlocked"}) {
      Hooks.answer("android.os.UserManager", method, true);
    }
    Hooks.answer("android.telephony.TelephonyManager", "getSimOperatorName", "");
    Hooks.on(
        "android.os.BatteryManager",
        "getIntProperty",
        call ->
            call.<Integer>arg(0) == BatteryManager.BATTERY_PROPERTY_CAPACITY
                ? 100
                : call.proceed());
    for (String method : new String[] {"getDrawable", "getFastDrawable", "peekDrawable"}) {
      Hooks.on("android.app.WallpaperManager", method, call -> wallpaper());
    }
    Hooks.on("android.app.ActivityThread", "scheduleRelaunchActivityIfPossible", Patches::relaunch);
    Hooks.on("android.widget.Toast", "show", Patches::noteToast);
    for (String table : new String[] {"Global", "Secure", "System"}) {
      Hooks.on("android.provider.Settings$" + table, "getStringForUser", Patches::readSetting);
    }
  }

  /**
   * Newer levels ignore {@code recreate} when the activity's token is local, as all of ours are.
   */
  private static Object relaunch(Call call) {
    Object record = call.arg(0);
    Activity activity = Reflect.get(record, "activity");
    if (activity == null || !activity.isFinishing()) {
      Handler handler = Reflect.get(call.<Object>self(), "mH");
      int what = Reflect.get(handler.getClass(), "RELAUNCH_ACTIVITY");
      Object token = Reflect.get(record, "token");
      handler.removeMessages(what, token);
      handler.obtainMessage(what, token).sendToTarget();
    }
    return null;
  }

  private static Object wallpaper() {
    Bitmap plain = Bitmap.createBitmap(new int[] {Color.DKGRAY}, 1, 1, Bitmap.Config.ARGB_8888);
    return new android.graphics.drawable.BitmapDrawable(Resources.getSystem(), plain);
  }

  /** There is no render thread, whose clock would not be the device's anyway. */
  private static Object animateOnMainThread(Call call) throws Throwable {
    call.proceed();
    if (Reflect.get(call.<Object>self(), "mAnimatedVectorState") != null) {
      Reflect.call(call.<Object>self(), "forceAnimationOnUI");
    }
    return null;
  }

  private static Object readSetting(Call call) throws Throwable {
    String name = String.valueOf(call.<Object>arg(1));
    Object value = SETTINGS.containsKey(name) ? SETTINGS.get(name) : call.proceed();
    return value != null ? value : DEFAULTS.get(name);
  }

  private static Object noteToast(Call call) throws Throwable {
    call.proceed();
    Object toast = call.self();
    StringJoiner text = new StringJoiner(" ");
    if (Reflect.has(toast, "mText")
        && Reflect.<Object>get(toast, "mText") instanceof CharSequence plain) {
      text.add(plain);
    }
    addTexts(Reflect.get(toast, "mNextView"), text);
    Notes.toast(text.toString());
    return null;
  }

  private static void addTexts(View view, StringJoiner text) {
    if (view instanceof TextView label) {
      text.add(label.getText());
    } else if (view instanceof ViewGroup group) {
      for (int i = 0; i < group.getChildCount(); i++) {
        addTexts(group.getChildAt(i), text);
      }
    }
  }
}
