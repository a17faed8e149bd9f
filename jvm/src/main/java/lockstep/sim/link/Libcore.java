package lockstep.sim.link;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Mends the one call on a process's way up that Android's {@code java.*} has and a JDK lacks. */
final class Libcore {
  static final String CALLER = "android.app.ActivityThread";

  private Libcore() {}

  static byte[] dropMissingCall(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] exceptions) {
            MethodVisitor next = super.visitMethod(access, name, type, signature, exceptions);
            return name.endsWith("handleBindApplication") ? new Dropper(next) : next;
          }
        },
        0);
    return writer.toByteArray();
  }

  private static final class Dropper extends MethodVisitor {
    Dropper(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean itf) {
      if (name.equals("set24HourTimePref")) {
        super.visitInsn(Opcodes.POP);
      } else {
        super.visitMethodInsn(opcode, owner, name, type, itf);
      }
    }
  }
}
