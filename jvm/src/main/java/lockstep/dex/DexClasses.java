package lockstep.dex;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jf.dexlib2.dexbacked.DexBackedClassDef;
import org.jf.dexlib2.dexbacked.DexBackedDexFile;
import org.jf.dexlib2.iface.reference.MethodReference;
import org.objectweb.asm.Opcodes;

/** The classes in an app's DEX files, by their internal names. Each is read when it is needed. */
final class DexClasses {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<DexBackedClassDef> classes = new ArrayList<>();
  private final Map<String, StaticFields> staticFields = new ConcurrentHashMap<>();
  private final Map<String, Header> headers = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> members = new ConcurrentHashMap<>();
  private final List<DexBackedDexFile> files;
  private Map<String, List<Nesting>> nested;

  DexClasses(List<DexBackedDexFile> files) {
    this.files = files;
    for (DexBackedDexFile file : files) {
      for (DexBackedClassDef definition : file.getClassSection()) {
        if (numbers.putIfAbsent(internalName(definition.getType()), classes.size()) == null) {
          classes.add(definition);
        }
      }
    }
  }

  static DexClasses in(List<ZipFile> apks) throws IOException {
    var files = new ArrayList<DexBackedDexFile>();
    for (ZipFile apk : apks) {
      ZipEntry entry = apk.getEntry("classes.dex");
      for (int next = 2; entry != null; entry = apk.getEntry("classes" + next++ + ".dex")) {
        try (InputStream in = apk.getInputStream(entry)) {
          files.add(new DexBackedDexFile(null, in.readAllBytes()));
        }
      }
    }
    return new DexClasses(files);
  }

  /** An array keeps its descriptor, as on the JVM. */
  static String internalName(String descriptor) {
    return descriptor.charAt(0) == 'L'
        ? descriptor.substring(1, descriptor.length() - 1)
        : descriptor;
  }

  static String descriptor(MethodReference method) {
    return descriptor(method.getParameterTypes(), method.getReturnType());
  }

  static String descriptor(List<? extends CharSequence> parameters, String returned) {
    return "(" + String.join("", parameters) + ")" + returned;
  }

  Set<String> names() {
    return numbers.keySet();
  }

  Stream<String> strings() {
    return files.stream().flatMap(file -> file.getStringSection().stream());
  }

  DexBackedClassDef get(String type) {
    return classes.get(number(type));
  }

  int number(String type) {
    return numbers.get(type);
  }

  StaticFields staticFields(String type) {
    return staticFields.computeIfAbsent(type, own -> new StaticFields(get(own)));
  }

  /** Null for a class that the app does not have. */
  Header header(String type) {
    return numbers.containsKey(type) ? headers.computeIfAbsent(type, this::readHeader) : null;
  }

  private Header readHeader(String type) {
    DexBackedClassDef definition = get(type);
    var parents = new ArrayList<String>();
    String parent = definition.getSuperclass();
    if (parent != null) {
      parents.add(internalName(parent));
    }
    for (String face : definition.getInterfaces()) {
      parents.add(internalName(face));
    }
    return new Header((definition.getAccessFlags() & Opcodes.ACC_INTERFACE) != 0, parents);
  }

  /** {@code member} is a field's name, or a method's name and descriptor. */
  boolean declares(String type, String member) {
    return members.computeIfAbsent(type, this::readMembers).contains(member);
  }

  private Set<String> readMembers(String type) {
    DexBackedClassDef definition = get(type);
    var names = new HashSet<String>();
    // Looking for duplicates would read each name twice.
    for (var fields :
        List.of(definition.getStaticFields(false), definition.getInstanceFields(false))) {
      for (var field : fields) {
        names.add(field.getName());
      }
    }
    for (var methods :
        List.of(definition.getDirectMethods(false), definition.getVirtualMethods(false))) {
      for (var method : methods) {
        names.add(method.getName() + descriptor(method));
      }
    }
    return names;
  }

  /**
   * The classes that say they lie in this one. The JVM wants both sides to agree, and a shrinker
   * may leave only the inner one's word.
   */
  synchronized List<Nesting> nestedIn(String outer) {
    if (nested == null) {
      nested = new HashMap<>();
      for (DexBackedClassDef definition : classes) {
        Nesting nesting = Nesting.of(definition);
        if (nesting != null) {
          nested.computeIfAbsent(nesting.outer(), first -> new ArrayList<>()).add(nesting);
        }
      }
    }
    return nested.getOrDefault(outer, List.of());
  }
}
