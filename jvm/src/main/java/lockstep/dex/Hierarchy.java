package lockstep.dex;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** The classes and members that an app finds on one level, worked out without running any. */
final class Hierarchy {
  enum Origin {
    JDK,
    FRAMEWORK,
    APP,
    ABSENT
  }

  enum Presence {
    UNDECLARED,
    NEWER,
    PRESENT
  }

  static final int NO_STATE = -1;

  /** Here the platform's class hides the app's. D8 puts empty stubs of new classes in the DEX. */
  private static final Pattern BOOT =
      Pattern.compile(
          "(android/(?!support/|arch/|databinding/)|dalvik/|javax?/(?!inject/|annotation/)"
              + "|org/(json|xmlpull|apache/http)/).*");

  /** On a phone's class path too, but an app that brings its own copy expects to get that. */
  private static final Pattern INTERNAL =
      Pattern.compile("(com/android|libcore|org/(apache|ccil|kxml2))/.*");

  /** Phones have it for older apps, which use its assertions. The jars lack it, so it is ours. */
  private static final String JUNIT = "junit/framework/";

  /** Android's copy of Apache's HTTP client. The jars lack all but its core, so it is ours too. */
  private static final Pattern APACHE =
      Pattern.compile("org/apache/(http|commons/(codec|logging))/.*");

  private record Declared(Header header, Set<String> members) {}

  private final DexClasses app;
  private final ZipFile framework;
  private final JavaLibrary library;
  private final Map<String, Origin> origins = new ConcurrentHashMap<>();
  private final Map<String, Boolean> lacking = new ConcurrentHashMap<>();
  private final Map<String, Declared> platform = new ConcurrentHashMap<>();

  Hierarchy(DexClasses app, ZipFile framework, JavaLibrary library) {
    this.app = app;
    this.framework = framework;
    this.library = library;
  }

  Origin origin(String type) {
    Origin origin = origins.get(type);
    if (origin == null) {
      origin = locate(type);
      origins.put(type, origin);
    }
    return origin;
  }

  private Origin locate(String type) {
    if (library.has(type) && jdkClass(type) != null) {
      return Origin.JDK;
    }
    if (type.startsWith("java/")) {
      return Origin.ABSENT;
    }
    Header own = app.header(type);
    if (own == null && type.startsWith(JUNIT) && jdkClass(type) != null) {
      return Origin.FRAMEWORK;
    }
    // The library comes before the app on its class path, so it hides a copy that the app brings.
    if (Guards.hasApacheHttp && type.startsWith("org/apache/http/") && jdkClass(type) != null) {
      return Origin.FRAMEWORK;
    }
    if (own == null && APACHE.matcher(type).matches()) {
      boolean there = framework.getEntry(type + ".class") != null || Guards.hasApacheHttp;
      return there && jdkClass(type) != null ? Origin.FRAMEWORK : Origin.ABSENT;
    }
    boolean platformFirst =
        BOOT.matcher(type).matches() || (own == null && INTERNAL.matcher(type).matches());
    if (platformFirst && framework.getEntry(type + ".class") != null) {
      return Origin.FRAMEWORK;
    }
    return own == null || own.parents().stream().anyMatch(parent -> origin(parent) == Origin.ABSENT)
        ? Origin.ABSENT
        : Origin.APP;
  }

  /** Whether a descriptor names a class that this level lacks. */
  boolean lacksAnyIn(String descriptor) {
    Boolean lacks = lacking.get(descriptor);
    if (lacks == null) {
      lacks = false;
      for (int start = descriptor.indexOf('L'); start >= 0; ) {
        int end = descriptor.indexOf(';', start);
        lacks |= origin(descriptor.substring(start + 1, end)) == Origin.ABSENT;
        start = descriptor.indexOf('L', end);
      }
      lacking.put(descriptor, lacks);
    }
    return lacks;
  }

  /** Whether this class is the app's, and neither it nor an ancestor in the app has the member. */
  boolean leavesToPlatform(String type, String member) {
    return origin(type) == Origin.APP && supplier(type, member) == null;
  }

  /** The class of the app that declares a member for this one, or null. */
  String supplier(String type, String member) {
    if (origin(type) != Origin.APP) {
      return null;
    }
    if (app.declares(type, member)) {
      return type;
    }
    for (String parent : app.header(type).parents()) {
      if (supplier(parent, member) instanceof String found) {
        return found;
      }
    }
    return null;
  }

  /** The number of this class, or of its nearest superclass, that has a {@link ClassState}. */
  int nearestState(String type) {
    for (; origin(type) == Origin.APP; type = app.header(type).parents().getFirst()) {
      if (app.staticFields(type).haveState()) {
        return app.number(type);
      }
    }
    return NO_STATE;
  }

  /** Android finds a constructor in a superclass, and the JVM does not. */
  String withConstructor(String type, String constructor) {
    while (origin(type) == Origin.APP && !app.declares(type, constructor)) {
      type = app.header(type).parents().getFirst();
    }
    return type;
  }

  boolean isInterface(String type) {
    return (origin(type) == Origin.APP ? app.header(type) : declared(type).header).isInterface();
  }

  /**
   * Looks for a field's name, or a method's name and descriptor, in a class and its ancestors. The
   * caller already knows that no class of the app declares it.
   */
  Presence find(String type, String member) {
    Presence best = Presence.UNDECLARED;
    Header header;
    if (origin(type) == Origin.APP) {
      header = app.header(type);
    } else {
      Declared declared = declared(type);
      header = declared.header;
      if (declared.members.contains(member)) {
        if (!library.isNewer(type, member)) {
          return Presence.PRESENT;
        }
        best = Presence.NEWER;
      }
    }
    if (member.startsWith("<init>")) {
      return best;
    }
    for (String parent : header.parents()) {
      Presence inherited = find(parent, member);
      if (inherited == Presence.PRESENT) {
        return inherited;
      }
      if (inherited == Presence.NEWER) {
        best = inherited;
      }
    }
    return best;
  }

  private Declared declared(String type) {
    return platform.computeIfAbsent(
        type,
        t -> {
          Class<?> jdk = jdkClass(t);
          return jdk != null ? reflect(jdk) : read(t);
        });
  }

  private static Class<?> jdkClass(String type) {
    try {
      ClassLoader loader =
          type.startsWith(JUNIT) || APACHE.matcher(type).matches()
              ? Hierarchy.class.getClassLoader()
              : ClassLoader.getPlatformClassLoader();
      return Class.forName(type.replace('/', '.'), false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  /** By reflection, since the JDK's class files may be newer than ASM reads. */
  private static Declared reflect(Class<?> type) {
    var members = new HashSet<String>();
    for (Method method : type.getDeclaredMethods()) {
      members.add(method.getName() + Type.getMethodDescriptor(method));
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      members.add("<init>" + Type.getConstructorDescriptor(constructor));
    }
    for (Field field : type.getDeclaredFields()) {
      members.add(field.getName());
    }
    var parents = new ArrayList<String>();
    if (type != Object.class) {
      parents.add(Type.getInternalName(type.isInterface() ? Object.class : type.getSuperclass()));
    }
    for (Class<?> parent : type.getInterfaces()) {
      parents.add(Type.getInternalName(parent));
    }
    return new Declared(new Header(type.isInterface(), parents), members);
  }

  private Declared read(String type) {
    var entry = framework.getEntry(type + ".class");
    if (entry == null) {
      // Robolectric's marker interface, which it adds to the framework's classes.
      return new Declared(new Header(true, List.of()), Set.of());
    }
    var node = new ClassNode();
    try (InputStream in = framework.getInputStream(entry)) {
      new ClassReader(in.readAllBytes()).accept(node, ClassReader.SKIP_CODE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var members = new HashSet<String>();
    node.methods.stream()
        .filter(method -> !method.name.startsWith("$$robo$"))
        .forEach(method -> members.add(method.name + method.desc));
    node.fields.forEach(field -> members.add(field.name));
    var parents = new ArrayList<>(List.of(node.superName));
    parents.addAll(node.interfaces);
    return new Declared(new Header((node.access & Opcodes.ACC_INTERFACE) != 0, parents), members);
  }
}
