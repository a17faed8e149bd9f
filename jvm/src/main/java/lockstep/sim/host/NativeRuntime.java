package lockstep.sim.host;

import android.graphics.Typeface;
import android.os.Build;
import android.text.Hyphenator;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import lockstep.sim.link.Reflect;
import org.robolectric.nativeruntime.DefaultNativeRuntimeLoader;

/**
 * Loads Android's graphics and SQLite libraries. Robolectric's loader copies them out of their
 * jars, with 200 MB of fonts, at every start; this one finds them unpacked in the cache.
 */
final class NativeRuntime extends DefaultNativeRuntimeLoader {
  private final List<Path> folders;

  private NativeRuntime(List<Path> folders) {
    this.folders = folders;
  }

  static void load(List<Path> folders) {
    AtomicReference<Object> chosen =
        Reflect.get(DefaultNativeRuntimeLoader.class, "nativeRuntimeLoader");
    chosen.set(new NativeRuntime(folders));
    injectAndLoad();
  }

  @Override
  public synchronized void ensureLoaded() {
    if (loaded.getAndSet(true)) {
      return;
    }
    boolean levelHasItsOwn = Build.VERSION.SDK_INT >= 35;
    String hyphenation = find("hyphen-data").toString();
    System.setProperty("robolectric.nativeruntime.fontdir", find("fonts") + File.separator);
    System.setProperty("icu.data.path", find("icu").toFile().listFiles()[0].getPath());
    System.setProperty("icu.locale.default", "en-US");
    if (levelHasItsOwn) {
      System.setProperty("use_base_native_hostruntime", "true");
      System.setProperty("core_native_classes", String.join(",", getCoreClassNatives()));
      System.setProperty("graphics_native_classes", String.join(",", getGraphicsNatives()));
      System.setProperty("method_binding_format", METHOD_BINDING_FORMAT);
    }
    loadLibrary(find("native/" + libraryName()));
    if (levelHasItsOwn) {
      invokeDeferredStaticInitializers();
      setNativeSystemProperty("ro.hyphen.data.dir", hyphenation);
      Typeface.loadPreinstalledSystemFontMap();
    } else {
      System.setProperty("hyphen.data.dir", hyphenation);
    }
    if (Build.VERSION.SDK_INT >= 28) {
      Hyphenator.init();
    }
  }

  @SuppressWarnings("restricted") // java-options enables native access.
  private static void loadLibrary(Path library) {
    System.load(library.toString());
  }

  private Path find(String part) {
    return folders.stream()
        .map(folder -> folder.resolve(part))
        .filter(Files::exists)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Android's native runtime has no " + part + " for this machine"));
  }
}
