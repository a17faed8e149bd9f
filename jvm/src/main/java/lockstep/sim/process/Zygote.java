package lockstep.sim.process;

import android.app.ActivityThread;
import android.app.Application;
import android.os.Build;
import android.os.Looper;
import android.view.ViewRootImpl;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ResponseCache;
import java.net.URL;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.WeakHashMap;
import lockstep.sim.link.Call;
import lockstep.sim.link.FrameworkLoader;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.ProcessStatics;
import lockstep.sim.link.Reflect;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Resetter;

/** Leaves the framework as a freshly forked process finds it, without loading it again. */
@SuppressWarnings(
    "deprecation") // Only apps and tests are warned off the main looper and the application.
final class Zygote {
  /** Shadows whose state belongs to the device, or is a cache that the next process can use. */
  private static final List<String> KEPT_SHADOWS =
      List.of(
          "ApplicationSharedMemory",
          "Arsc",
          "Asset",
          "Build",
          "Legacy",
          "Native",
          "Parcel",
          "SystemProperties");

  /** By these, libraries tell that they are on Android, and choose their main thread or loader. */
  private static final Map<String, String> ANDROID_PROPERTIES =
      Map.of(
          "java.runtime.name", "Android Runtime",
          "java.specification.name", "Dalvik Core Library",
          "java.specification.vendor", "The Android Project",
          "java.vendor", "The Android Project",
          "java.vendor.url", "http://www.android.com/",
          "java.vm.name", "Dalvik",
          "java.vm.specification.name", "Dalvik Virtual Machine Specification",
          "java.vm.vendor", "The Android Project",
          "java.vm.version", "2.1.0");

  private final FrameworkLoader framework = (FrameworkLoader) getClass().getClassLoader();
  private final Set<Object> databases = Collections.newSetFromMap(new WeakHashMap<>());
  final Cryptography cryptography = new Cryptography();
  private final Garbage garbage = new Garbage();
  private Properties properties;

  Zygote() {
    Hooks.on("android.app.Application", "attach", Zygote::tellShadows);
    Hooks.on("android.database.sqlite.SQLiteConnection", "__constructor__", this::trackDatabase);
  }

  private static Object tellShadows(Call call) throws Throwable {
    RuntimeEnvironment.application = call.<Application>self();
    return call.proceed();
  }

  private Object trackDatabase(Call call) throws Throwable {
    synchronized (databases) {
      databases.add(call.self());
    }
    return call.proceed();
  }

  void prepareFirst() {
    properties = (Properties) System.getProperties().clone();
    properties.putAll(ANDROID_PROPERTIES);
    properties.put("http.agent", "Dalvik/2.1.0 (Linux; U; Android " + Build.VERSION.RELEASE + ")");
    Looper.prepareMainLooper();
  }

  void attach(ActivityThread thread) {
    RuntimeEnvironment.setActivityThread(thread);
    Reflect.set(ActivityThread.class, "sMainThreadHandler", Reflect.get(thread, "mH"));
    if (Build.VERSION.SDK_INT == 30) {
      // The jar was built with the older inset system, and phones shipped with the newer.
      Reflect.set(ViewRootImpl.class, "sNewInsetsMode", 2);
    }
    if (Build.VERSION.SDK_INT >= 30) {
      ActivityThread.initializeMainlineModules();
    }
  }

  void prepareNext() {
    closeDatabases();
    resetShadows();
    RuntimeEnvironment.application = null;
    RuntimeEnvironment.setActivityThread(null);
    resetJdk();
    ProcessStatics.restore(framework, () -> Looper.prepareMainLooper());
    garbage.collectIfPlenty();
  }

  /** A connection left open would keep its locks, and write to files that are deleted. */
  private void closeDatabases() {
    synchronized (databases) {
      for (Object connection : databases) {
        try {
          Reflect.call(connection, "dispose", false);
        } catch (RuntimeException stillInUse) {
          Logcat.system('W', "SQLiteConnection", "Not closed: " + stillInUse);
        }
      }
      databases.clear();
    }
  }

  private void resetShadows() {
    for (Map.Entry<String, String> shadow : framework.shadows().getShadows()) {
      String name = shadow.getValue();
      if (framework.isClassLoaded(shadow.getKey())
          && framework.isClassLoaded(name)
          && KEPT_SHADOWS.stream().noneMatch(name::contains)) {
        reset(name);
      }
    }
  }

  private void reset(String shadow) {
    try {
      for (Method method : framework.loadClass(shadow).getDeclaredMethods()) {
        if (method.isAnnotationPresent(Resetter.class)
            && Modifier.isStatic(method.getModifiers())) {
          method.invoke(null);
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot reset " + shadow, e);
    }
  }

  private void resetJdk() {
    Thread thread = Thread.currentThread();
    Thread.interrupted();
    thread.setName("main");
    thread.setContextClassLoader(framework);
    thread.setUncaughtExceptionHandler(null);
    Reflect.set(Thread.class, thread, "threadLocals", null);
    Reflect.set(Thread.class, thread, "inheritableThreadLocals", null);
    Thread.setDefaultUncaughtExceptionHandler(null);
    System.setProperties((Properties) properties.clone());
    Locale.setDefault(Locale.US);
    TimeZone.setDefault(null);
    CookieHandler.setDefault(null);
    ResponseCache.setDefault(null);
    Authenticator.setDefault(null);
    Reflect.set(URL.class, "factory", null);
    Reflect.<Map<?, ?>>get(URL.class, "handlers").clear();
    cryptography.reset();
  }
}
