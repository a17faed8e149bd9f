package lockstep.sim.link;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;

/**
 * Gives a new app process the framework's static state as it was first initialised, which a phone
 * gets by forking. Every variable static field is set back, and emptied if it began as an empty
 * container, so no list of singletons has to be kept for each level.
 */
public final class ProcessStatics {
  private static final List<String> COVERED = List.of("android.", "com.android.internal.");

  /** State that the native runtime shares, or that is costly to rebuild and holds no app's. */
  private static final List<String> KEPT =
      List.of(
          "android.R",
          "android.content.res.",
          "android.database.CursorWindow",
          "android.graphics.",
          "android.hardware.camera2.",
          "android.icu.",
          "android.os.Build",
          "android.system.",
          "android.text.Hyphenator",
          "android.util.",
          "com.android.internal.R",
          "com.android.internal.hidden_from_bootclasspath.",
          "com.android.internal.os.ApplicationSharedMemory",
          "com.android.internal.util.");

  private record Saved(Field field, Object value, boolean empty) {}

  private static final Map<String, List<String>> DECLARED = new ConcurrentHashMap<>();
  private static final Map<String, List<Saved>> SAVED = new ConcurrentHashMap<>();

  /** Classes whose initializer may make threads or handlers, which end with the process. */
  private static final Set<String> WITH_THREADS = ConcurrentHashMap.newKeySet();

  private static final Map<String, Class<?>> INITIALIZED = new ConcurrentHashMap<>();
  private static final Set<String> WITH_INITIALIZER = ConcurrentHashMap.newKeySet();

  private ProcessStatics() {}

  static void declare(String className, String field, String descriptor) {
    if (!FrameworkLoader.startsWithAny(className, COVERED)
        || FrameworkLoader.startsWithAny(className, KEPT)
        || className.endsWith("FlagsImpl")) {
      return;
    }
    if (descriptor.equals("Landroid/os/Handler;") || descriptor.endsWith("Executor;")) {
      WITH_THREADS.add(className);
    }
    // The instrumented jars have no final fields, so constants are known by their names.
    if (Character.isLowerCase(field.charAt(0)) || field.equals("DEBUG")) {
      DECLARED.putIfAbsent(className, new ArrayList<>());
      DECLARED.get(className).add(field);
    }
  }

  static void declareInitializer(String className) {
    WITH_INITIALIZER.add(className);
  }

  /** Called when a class's static initializer has run. */
  static void remember(Class<?> type) {
    if (WITH_THREADS.contains(type.getName())) {
      INITIALIZED.put(type.getName(), type);
    }
    if (DECLARED.containsKey(type.getName())) {
      SAVED.put(type.getName(), save(type, true));
    }
  }

  private static List<Saved> save(Class<?> type, boolean initialized) {
    List<Saved> saved = new ArrayList<>();
    try {
      for (String name : DECLARED.get(type.getName())) {
        Field field = type.getDeclaredField(name);
        if (!Modifier.isFinal(field.getModifiers())) {
          field.setAccessible(true);
          Object value = initialized ? field.get(null) : Reflect.coerce(null, field.getType());
          saved.add(new Saved(field, value, isEmptyContainer(value)));
        }
      }
    } catch (ReflectiveOperationException | NoClassDefFoundError unreadable) {
      // The jars lack a few types that fields mention. Such a class keeps its state.
      return List.of();
    }
    return saved;
  }

  /**
   * Sets the state back.
   *
   * @param prepareLooper runs before the initializers that may want the main looper
   */
  public static void restore(ClassLoader framework, Runnable prepareLooper) {
    try {
      for (String name : DECLARED.keySet()) {
        if (!WITH_INITIALIZER.contains(name) && !SAVED.containsKey(name)) {
          // Another thread may still have been loading it, and have found an initializer since.
          Class<?> type = Class.forName(name, false, framework);
          if (!WITH_INITIALIZER.contains(name)) {
            SAVED.put(name, save(type, false));
          }
        }
      }
      for (List<Saved> fields : SAVED.values()) {
        for (Saved saved : fields) {
          saved.field.set(null, saved.value);
          if (saved.empty && !isEmptyContainer(saved.value)) {
            clear(saved.value);
          }
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot reset the framework", e);
    }
    prepareLooper.run();
    for (Class<?> type : new HashMap<>(INITIALIZED).values()) {
      if (holdsThreads(type)) {
        Bootstraps.initialize(type);
        remember(type);
      }
    }
  }

  private static boolean holdsThreads(Class<?> type) {
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers())) {
        Object value = Reflect.get(type, field.getName());
        if (value instanceof ExecutorService
            || value != null && field.getType().getName().equals("android.os.Handler")) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isEmptyContainer(Object value) {
    return switch (value) {
      case null -> false;
      case Map<?, ?> map -> map.isEmpty();
      case Collection<?> collection -> collection.isEmpty();
      default -> isSparseArray(value) && Reflect.<Integer>call(value, "size") == 0;
    };
  }

  private static boolean isSparseArray(Object value) {
    String name = value.getClass().getName();
    return name.startsWith("android.util.") && name.contains("Sparse");
  }

  private static void clear(Object container) {
    switch (container) {
      case Map<?, ?> map -> map.clear();
      case Collection<?> collection -> collection.clear();
      default -> Reflect.call(container, "clear");
    }
  }
}
