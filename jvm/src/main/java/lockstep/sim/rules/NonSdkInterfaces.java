package lockstep.sim.rules;

import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import lockstep.dex.Guards;
import lockstep.sim.link.FrameworkLoader;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;

/**
 * Hides from reflection what the level's own UnsupportedAppUsage annotations retire, and the
 * private members that have none. Android builds its lists from those annotations.
 */
final class NonSdkInterfaces extends Rule {
  /** Elsewhere Android also allows members by lists that the jars lack. */
  private static final Pattern ANNOTATED =
      Pattern.compile(
          "android\\.(animation|app|content|graphics|os|text|view|widget)\\.(?!.*\\$Stub).*");

  private final Map<Class<?>, Map<String, Integer>> known = new ConcurrentHashMap<>();

  NonSdkInterfaces() {
    super(
        "non-sdk-interfaces",
        Range.from(29, 27),
        "Reflection no longer finds a field or method that is not part of the SDK.",
        "Use a public API in its place, or update the library that reflects on it.");
  }

  @Override
  void enforce() {
    Guards.isHidden = member -> isInForce() && isHidden(member);
  }

  private boolean isHidden(Member member) {
    Class<?> owner = member.getDeclaringClass();
    if (!(owner.getClassLoader() instanceof FrameworkLoader)
        || !owner.getName().matches("android\\..*|com\\.android\\.internal\\..*")) {
      return false;
    }
    Integer last =
        lastTargets(owner)
            .get(
                member.getName()
                    + (member instanceof Method method ? Type.getMethodDescriptor(method) : ""));
    boolean hidden =
        last != null
            ? app.target > last
            : Modifier.isPrivate(member.getModifiers())
                && app.target >= 28
                && ANNOTATED.matcher(owner.getName()).matches()
                && !lastTargets(android.view.View.class).isEmpty();
    if (hidden) {
      report();
    }
    return hidden;
  }

  /**
   * The last target that may use each annotated member: a field's name, or a method's name and
   * descriptor.
   */
  private Map<String, Integer> lastTargets(Class<?> owner) {
    return known.computeIfAbsent(
        owner,
        type -> {
          Map<String, Integer> found = new HashMap<>();
          byte[] bytes = ((FrameworkLoader) type.getClassLoader()).frameworkBytes(type.getName());
          if (bytes != null) {
            ClassNode node = new ClassNode();
            new ClassReader(bytes).accept(node, ClassReader.SKIP_CODE);
            node.fields.forEach(field -> read(field.invisibleAnnotations, field.name, found));
            // Robolectric leaves a method's annotations on its twin.
            node.methods.forEach(
                method ->
                    read(
                        method.invisibleAnnotations,
                        method.name.replaceFirst("^\\$\\$robo\\$\\$\\w+\\$", "") + method.desc,
                        found));
          }
          return found;
        });
  }

  private static void read(
      List<AnnotationNode> annotations, String member, Map<String, Integer> found) {
    for (AnnotationNode annotation :
        annotations == null ? List.<AnnotationNode>of() : annotations) {
      if (annotation.desc.endsWith("/UnsupportedAppUsage;")) {
        int at = annotation.values == null ? -1 : annotation.values.indexOf("maxTargetSdk");
        found.put(member, at < 0 ? Integer.MAX_VALUE : (Integer) annotation.values.get(at + 1));
      }
    }
  }
}
