package lockstep.dex;

import lockstep.dex.Hierarchy.Origin;
import lockstep.dex.Hierarchy.Presence;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * Fits a translated class to one level: an instruction that needs what the level lacks fails when
 * it is reached, with the error that Android's runtime gives.
 */
final class Linker extends MethodVisitor {
  /**
   * Absent classes are renamed into this package, where each is an empty class. The JVM, unlike
   * Android, loads every type in a class's signatures to reflect on one of them, and every type in
   * a catch clause to pass it by.
   */
  static final String PLACEHOLDERS = "lockstep/absent/";

  private static final String OURS = "lockstep/dex/";

  private final Hierarchy hierarchy;

  private Linker(MethodVisitor next, Hierarchy hierarchy) {
    super(Opcodes.ASM9, next);
    this.hierarchy = hierarchy;
  }

  static ClassVisitor before(ClassVisitor writer, String className, Hierarchy hierarchy) {
    var placeholders =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String type) {
            boolean absent = !type.startsWith(OURS) && hierarchy.origin(type) == Origin.ABSENT;
            return absent ? PLACEHOLDERS + type : type;
          }

          @Override
          public String mapMethodDesc(String descriptor) {
            return hierarchy.lacksAnyIn(descriptor) ? super.mapMethodDesc(descriptor) : descriptor;
          }

          @Override
          public String mapDesc(String descriptor) {
            return hierarchy.lacksAnyIn(descriptor) ? super.mapDesc(descriptor) : descriptor;
          }

          /** Shrinkers leave generic signatures that do not parse. */
          @Override
          public String mapSignature(String signature, boolean typeSignature) {
            return signature;
          }
        };
    return new ClassVisitor(Opcodes.ASM9, new ClassRemapper(writer, placeholders)) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
        next = new Linker(new ProcessCalls(new GuardInserter(next, className)), hierarchy);
        return new StateChecks(next, hierarchy, className, access, name, descriptor);
      }
    };
  }

  static byte[] placeholder(String type) {
    var writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, type, null, "java/lang/Throwable", null);
    return writer.toByteArray();
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    requireClass(Type.getObjectType(type));
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitLdcInsn(Object value) {
    if (value instanceof Type type && type.getSort() != Type.METHOD) {
      requireClass(type);
    }
    super.visitLdcInsn(value);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (requireClass(Type.getObjectType(owner)) && lacks(owner, name)) {
      boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
      String field = (isStatic ? "static" : "instance") + " field " + name;
      fail("noField", missing(field + " of type " + descriptor, owner, "superclasses"));
    }
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    if (name.equals("<init>")) {
      owner = hierarchy.withConstructor(owner, name + descriptor);
    }
    if (!owner.startsWith(OURS)
        && !owner.startsWith("[")
        && requireClass(Type.getObjectType(owner))) {
      if (lacks(owner, name + descriptor)) {
        String method = kind(opcode, name) + " method " + name + descriptor;
        fail("noMethod", missing(method, owner, "super classes"));
      }
      // DEX does not say whether the owner of a static or super call is an interface.
      if (opcode == Opcodes.INVOKESTATIC || opcode == Opcodes.INVOKESPECIAL) {
        onInterface = hierarchy.isInterface(owner);
      }
      // A subclass of Thread calls this under its own name.
      if (opcode == Opcodes.INVOKESTATIC
          && name.equals("sleep")
          && hierarchy.leavesToPlatform(owner, name + descriptor)) {
        owner = "java/lang/Thread";
      }
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
  }

  /** Fails here if the class is absent, and says whether it is present. */
  private boolean requireClass(Type type) {
    Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
    if (element.getSort() == Type.OBJECT
        && !element.getInternalName().startsWith(OURS)
        && hierarchy.origin(element.getInternalName()) == Origin.ABSENT) {
      if (Guards.hasApacheHttp
          && element.getInternalName().equals("android/net/http/AndroidHttpClient")) {
        fail("cannotRun", "The app uses AndroidHttpClient, which is not simulated.");
      }
      fail("noClass", element.getInternalName());
      return false;
    }
    return true;
  }

  private boolean lacks(String owner, String member) {
    Origin origin = hierarchy.origin(owner);
    // The methods of handles take any descriptor.
    if (owner.startsWith("java/lang/invoke/")
        || origin == Origin.APP
            && (Translator.isGenerated(member) || !hierarchy.leavesToPlatform(owner, member))) {
      return false;
    }
    Presence presence = hierarchy.find(owner, member);
    if (presence == Presence.UNDECLARED && origin == Origin.JDK) {
      String name = owner.replace('/', '.') + "." + member;
      fail("cannotRun", "The app uses " + name + ", which this JDK does not have.");
      return false;
    }
    return presence != Presence.PRESENT;
  }

  private static String kind(int opcode, String name) {
    return switch (opcode) {
      case Opcodes.INVOKESTATIC -> "static";
      case Opcodes.INVOKEINTERFACE -> "interface";
      case Opcodes.INVOKESPECIAL -> name.equals("<init>") ? "direct" : "super";
      default -> "virtual";
    };
  }

  private String missing(String member, String owner, String ancestors) {
    String file =
        switch (hierarchy.origin(owner)) {
          case JDK -> "/system/framework/core-oj.jar";
          case FRAMEWORK -> "/system/framework/framework.jar";
          default -> "base.apk";
        };
    return "No %s in class L%s; or its %s (declaration of '%s' appears in %s)"
        .formatted(member, owner, ancestors, owner.replace('/', '.'), file);
  }

  private void fail(String how, String message) {
    super.visitLdcInsn(message);
    super.visitMethodInsn(
        Opcodes.INVOKESTATIC, ProcessCalls.BRIDGE, how, "(Ljava/lang/String;)V", false);
  }
}
