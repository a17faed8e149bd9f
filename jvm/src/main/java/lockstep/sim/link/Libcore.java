package lockstep.sim.link;

import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Mends the framework's calls where a JDK does not do what Android's {@code java.*} would. */
final class Libcore {
  private static final Pattern CALLERS =
      Pattern.compile(
          "android\\.content\\.res\\.Resources|android\\.app\\.(ActivityThread|DatePickerDialog)|android\\.text\\.format\\.[^$]*"
              + "|android\\.widget\\.\\w*(Calendar|Clock|Date|Day|Month|Time|Year)\\w*");

  private Libcore() {}

  static byte[] mend(String className, byte[] bytes) {
    if (!CALLERS.matcher(className).matches()) {
      return bytes;
    }
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    boolean isThread = className.endsWith("ActivityThread");
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] exceptions) {
            MethodVisitor next = super.visitMethod(access, name, type, signature, exceptions);
            return !isThread || name.endsWith("handleBindApplication") ? new Mender(next) : next;
          }
        },
        0);
    return writer.toByteArray();
  }

  private static final class Mender extends MethodVisitor {
    /** A copy of the calendar, and a long. */
    private static final int EXTRA_STACK = 3;

    Mender(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean itf) {
      if (name.equals("set24HourTimePref")) {
        super.visitInsn(Opcodes.POP);
        return;
      }
      if (name.equals("getSystemClassLoader")) {
        // That one holds the newest level's classes, which the system's resources must not inflate.
        super.visitLdcInsn(Type.getObjectType("android/os/Build"));
        super.visitMethodInsn(
            Opcodes.INVOKEVIRTUAL, "java/lang/Class", "getClassLoader", type, false);
        return;
      }
      boolean formats =
          owner.equals("java/lang/String")
              && name.equals("format")
              && type.startsWith("(Ljava/util/Locale;");
      super.visitMethodInsn(opcode, formats ? "lockstep/dex/Dialects" : owner, name, type, itf);
      if (name.equals("getInstance") && owner.endsWith("/util/Calendar")) {
        super.visitInsn(Opcodes.DUP);
        super.visitMethodInsn(
            Opcodes.INVOKESTATIC, "lockstep/sim/process/Clock", "date", "()J", false);
        super.visitMethodInsn(Opcodes.INVOKEVIRTUAL, owner, "setTimeInMillis", "(J)V", false);
      }
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + EXTRA_STACK, locals);
    }
  }
}
