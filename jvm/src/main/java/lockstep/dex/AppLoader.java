package lockstep.dex;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;

/**
 * The class loader of the app, for one process after another. It sees the app and what this level
 * of Android has, and never the host's libraries.
 */
public final class AppLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final AppCode code;
  private final ClassLoader sandbox;
  private final ProcessHooks hooks;
  private final Class<?> bridge;
  private final Statics statics;

  AppLoader(AppCode code, ClassLoader sandbox, ProcessHooks hooks) {
    super(getPlatformClassLoader());
    this.code = code;
    this.sandbox = sandbox;
    this.hooks = hooks;
    statics = new Statics(code.classNames().size());
    try (InputStream in = Bridge.class.getResourceAsStream("Bridge.class")) {
      bridge = define(Bridge.class.getName(), in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    setOnBridge("hooks", hooks);
    setOnBridge("statics", statics);
    setOnBridge("states", statics.states);
  }

  /**
   * From now on, a thread in this process's code throws {@link ProcessKilled} at its next method
   * entry or backward jump.
   */
  public void kill() {
    setOnBridge("killed", true);
  }

  /**
   * Forgets the process that was killed, of which no thread may be left. Returns whether {@link
   * #revive} can follow.
   */
  public boolean clear() {
    revive();
    try {
      return statics.clear();
    } finally {
      kill();
    }
  }

  public boolean loads(AppCode other) {
    return code == other;
  }

  public void revive() {
    setOnBridge("killed", false);
  }

  /** Android's wording for a class that is not there. */
  public static ClassNotFoundException notFound(String name) {
    return new ClassNotFoundException(
        "Didn't find class \"" + name + "\" on path: DexPathList[[zip file \"base.apk\"]]");
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      String type = name.replace('.', '/');
      if (type.startsWith("lockstep/dex/")) {
        return Bridge.class.getClassLoader().loadClass(name);
      }
      if (type.startsWith(Linker.PLACEHOLDERS)) {
        return define(name, Linker.placeholder(type));
      }
      return switch (code.origin(type)) {
        case JDK -> {
          hooks.willUse(name);
          yield getParent().loadClass(name);
        }
        case FRAMEWORK -> sandbox.loadClass(name);
        case APP -> define(name, code.linked(type));
        case ABSENT -> {
          // Our own code in each class needs these, and the linker refuses them to the app's.
          if (!name.startsWith("java.lang.invoke.")) {
            throw notFound(name);
          }
          yield Class.forName(name, false, null);
        }
      };
    }
  }

  @Override
  protected URL findResource(String name) {
    return code.resources(name).stream().findFirst().orElse(null);
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    return Collections.enumeration(code.resources(name));
  }

  private Class<?> define(String name, byte[] bytes) {
    Class<?> type = defineClass(name, bytes, 0, bytes.length);
    statics.add(type);
    return type;
  }

  private void setOnBridge(String field, Object value) {
    try {
      bridge.getField(field).set(null, value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
