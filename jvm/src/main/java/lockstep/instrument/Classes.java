package lockstep.instrument;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jf.dexlib2.iface.ClassDef;

/** Every class of an app, across its DEX files and splits. */
final class Classes {
  private final Map<String, ClassDef> byName = new HashMap<>();

  Classes(List<Apk> apks) {
    apks.forEach(apk -> apk.classes().forEach(def -> byName.putIfAbsent(name(def.getType()), def)));
  }

  /** From {@code Lorg/sample/Cart;} to {@code org.sample.Cart}. */
  static String name(String descriptor) {
    return descriptor.substring(1, descriptor.length() - 1).replace('/', '.');
  }

  void requireReadable(List<String> activities) throws Refusal {
    if (byName.containsKey(Probes.class.getName())) {
      throw new Refusal("it has probes already. Give the original APK");
    }
    if (byName.isEmpty()) {
      throw new Refusal("it has no DEX code");
    }
    if (!activities.isEmpty() && activities.stream().noneMatch(byName::containsKey)) {
      throw new Refusal(
          "none of its activities is in its DEX files, so it is probably packed. "
              + "Give a build made without the packer");
    }
  }

  /** Superclasses and interfaces, up to and including the first that the app does not define. */
  Set<String> ancestors(ClassDef def) {
    var found = new HashSet<String>();
    collect(name(def.getType()), found);
    return found;
  }

  private void collect(String name, Set<String> found) {
    ClassDef def = byName.get(name);
    if (found.add(name) && def != null && def.getSuperclass() != null) {
      collect(name(def.getSuperclass()), found);
      def.getInterfaces().forEach(parent -> collect(name(parent), found));
    }
  }
}
