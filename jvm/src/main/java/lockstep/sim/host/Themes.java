package lockstep.sim.host;

import android.os.Build;
import lockstep.sim.link.Call;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.Reflect;
import org.robolectric.res.android.CppAssetManager2;
import org.robolectric.res.android.Registries;

/**
 * Lets a theme move to other resources, as it does when a configuration changes. Robolectric leaves
 * it with the old ones, and a copy of it then loses all of the app's own attributes.
 */
final class Themes {
  private Themes() {}

  static void register() {
    Hooks.on("android.content.res.AssetManager", "nativeThemeRebase", Themes::rebase);
    Hooks.on("android.content.res.ResourcesImpl$ThemeImpl", "setTo", Themes::copy);
    Hooks.on("android.content.res.ResourcesImpl$ThemeImpl", "finalize", Themes::free);
  }

  /** Newer levels leave this to native code, so every activity's theme would stay for good. */
  private static Object free(Call call) throws Throwable {
    call.proceed();
    long theme = Reflect.get(call.<Object>self(), "mTheme");
    if (Registries.NATIVE_THEME9_REGISTRY.peekNativeObject(theme) != null) {
      Registries.NATIVE_THEME9_REGISTRY.unregister(theme);
    }
    return null;
  }

  private static Object rebase(Call call) {
    CppAssetManager2.Theme theme =
        Registries.NATIVE_THEME9_REGISTRY.getNativeObject(call.<Long>arg(1));
    Reflect.set(
        theme,
        "asset_manager_",
        Registries.NATIVE_ASSET_MANAGER_REGISTRY.getNativeObject(call.<Long>arg(0)));
    theme.Clear();
    for (int i = 0; i < call.<Integer>arg(4); i++) {
      theme.ApplyStyle(call.<int[]>arg(2)[i], call.<boolean[]>arg(3)[i]);
    }
    return null;
  }

  /** Before level 29, Android itself copies only its own attributes from other resources. */
  private static Object copy(Call call) throws Throwable {
    call.proceed();
    Object theme = call.self();
    if (Build.VERSION.SDK_INT >= 29
        && Reflect.get(theme, "mAssets") != Reflect.get(call.args()[0], "mAssets")) {
      Reflect.call(theme, "rebase");
    }
    return null;
  }
}
