package lockstep.sim.link;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.robolectric.internal.ClassTracker;
import org.robolectric.internal.ShadowProvider;

/** The shadows of Robolectric's that stay switched on. */
public final class ShadowCatalog implements ShadowProvider {
  private static final String PACKAGE = "org/robolectric/shadows/";
  private static final int TAG_UTF8 = 1;

  private final List<Map.Entry<String, String>> shadows = new ArrayList<>();
  private final Map<String, String> pickers = new HashMap<>();
  private final Map<String, List<String>> shadowsByClass = new HashMap<>();

  ShadowCatalog() {}

  /** Takes over the provider's shadows, but for classes whose dotted name is {@code off}. */
  public void addAll(ShadowProvider provider, Predicate<String> off) {
    for (Map.Entry<String, String> shadow : provider.getShadows()) {
      if (!off.test(shadow.getKey())) {
        shadows.add(shadow);
        shadowsByClass.putIfAbsent(shadow.getKey(), new ArrayList<>());
        shadowsByClass.get(shadow.getKey()).add(shadow.getValue());
      }
    }
    for (Map.Entry<String, String> picker : provider.getShadowPickerMap().entrySet()) {
      if (!off.test(picker.getKey().replace('$', '.'))) {
        pickers.put(picker.getKey(), picker.getValue());
      }
    }
  }

  /** The shadows that apply to this class without a picker's choice. */
  public List<String> shadowsOf(String className) {
    return shadowsByClass.getOrDefault(className.replace('$', '.'), List.of());
  }

  /**
   * A superset of the method names that a class's shadow replaces, or null if it has no shadow.
   * They are read from class files, since the class that they are wanted for is still loading.
   */
  Set<String> methodNames(String className) {
    List<String> candidates = new ArrayList<>(shadowsOf(className));
    String picker = pickers.get(className);
    if (picker != null) {
      Set<String> mentioned = new HashSet<>();
      addStrings(picker, mentioned);
      for (String string : mentioned) {
        if (string.startsWith(PACKAGE)) {
          candidates.add(string);
        }
      }
    }
    if (candidates.isEmpty()) {
      return null;
    }
    Set<String> names = new HashSet<>();
    for (String shadow : candidates) {
      addStrings(shadow, names);
    }
    return names;
  }

  private static void addStrings(String className, Set<String> strings) {
    byte[] bytes = FrameworkLoader.hostBytes(className);
    if (bytes == null) {
      return;
    }
    ClassReader reader = new ClassReader(bytes);
    for (int i = 1; i < reader.getItemCount(); i++) {
      int item = reader.getItem(i);
      if (item > 0 && bytes[item - 1] == TAG_UTF8) {
        int length = reader.readUnsignedShort(item);
        strings.add(new String(bytes, item + 2, length, StandardCharsets.ISO_8859_1));
      }
    }
    if (reader.getSuperName().startsWith(PACKAGE)) {
      addStrings(reader.getSuperName(), strings);
    }
  }

  @Override
  public Collection<Map.Entry<String, String>> getShadows() {
    return shadows;
  }

  @Override
  public Map<String, String> getShadowPickerMap() {
    return pickers;
  }

  /** The classes that have a shadow without a picker, by their dotted names. */
  public Set<String> shadowedClasses() {
    return shadowsByClass.keySet();
  }

  @Override
  public String[] getProvidedPackageNames() {
    return new String[0];
  }

  @Override
  public void reset(ClassTracker loaded) {
    throw new UnsupportedOperationException("a new process resets only some shadows");
  }
}
