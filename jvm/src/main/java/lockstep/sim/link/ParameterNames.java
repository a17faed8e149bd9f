package lockstep.sim.link;

import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The names of a framework method's parameters, from the debug information in its class file. */
final class ParameterNames {
  private static final Map<List<Object>, List<String>> KNOWN = new ConcurrentHashMap<>();
  private static final Map<Class<?>, ClassReader> READERS = new ConcurrentHashMap<>();

  private ParameterNames() {}

  static List<String> of(Class<?> owner, String method, MethodType type) {
    return KNOWN.computeIfAbsent(List.of(owner, method, type), key -> read(owner, method, type));
  }

  private static List<String> read(Class<?> owner, String method, MethodType type) {
    String descriptor = type.toMethodDescriptorString();
    String[] names = new String[type.parameterCount()];
    ClassVisitor finder =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String found, String signature, String[] exceptions) {
            boolean wanted = name.equals(method) || name.endsWith("$" + method);
            return wanted && found.equals(descriptor) ? collector(access, found, names) : null;
          }
        };
    ClassReader reader = READERS.computeIfAbsent(owner, ParameterNames::readerOf);
    synchronized (reader) {
      reader.accept(finder, ClassReader.SKIP_FRAMES);
    }
    return Arrays.asList(names);
  }

  /** An interface's methods have no debug information, but those of its binder proxy do. */
  private static ClassReader readerOf(Class<?> owner) {
    FrameworkLoader loader = (FrameworkLoader) owner.getClassLoader();
    byte[] bytes =
        loader.frameworkBytes(owner.getName() + (owner.isInterface() ? "$Stub$Proxy" : ""));
    if (bytes == null) {
      // Before level 26 a few proxies were written by hand: IFoo has FooProxy.
      String name = owner.getSimpleName().substring(1);
      bytes = loader.frameworkBytes(owner.getPackageName() + "." + name + "Proxy");
    }
    return new ClassReader(bytes);
  }

  private static MethodVisitor collector(int access, String descriptor, String[] names) {
    Type[] types = Type.getArgumentTypes(descriptor);
    return new MethodVisitor(Opcodes.ASM9) {
      @Override
      public void visitLocalVariable(
          String name, String type, String signature, Label start, Label end, int index) {
        int slot = (access & Opcodes.ACC_STATIC) != 0 ? 0 : 1;
        for (int i = 0; i < types.length; slot += types[i++].getSize()) {
          if (slot == index) {
            names[i] = name;
          }
        }
      }
    };
  }
}
