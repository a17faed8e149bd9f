package lockstep.dex;

import java.util.Set;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Leads a method's patterns, reflection, archives, ciphers and writing of files through {@link
 * GuardedCalls}.
 */
final class GuardInserter extends MethodVisitor {
  private static final String GUARDED = "lockstep/dex/GuardedCalls";

  /** Each has a namesake that takes any receiver first. */
  private static final Set<String> REPLACED =
      Set.of(
          "java/util/regex/Pattern.compile",
          "java/util/regex/Pattern.matches",
          "java/lang/String.matches",
          "java/lang/String.replaceAll",
          "java/lang/String.replaceFirst",
          "java/lang/String.split",
          "java/lang/Class.getField",
          "java/lang/Class.getDeclaredField",
          "java/lang/Class.getMethod",
          "java/lang/Class.getDeclaredMethod",
          "java/util/zip/ZipInputStream.getNextEntry",
          "java/io/File.mkdir",
          "java/io/File.mkdirs",
          "java/io/File.createNewFile");

  /** Each writes to its first argument, where that is a file. */
  private static final Set<String> WRITERS =
      Set.of(
          "java/io/FileOutputStream.<init>",
          "java/io/FileWriter.<init>",
          "java/io/PrintStream.<init>",
          "java/io/PrintWriter.<init>",
          "java/nio/file/Files.createDirectories",
          "java/nio/file/Files.createDirectory",
          "java/nio/file/Files.createFile",
          "java/nio/file/Files.newBufferedWriter",
          "java/nio/file/Files.newOutputStream",
          "java/nio/file/Files.write");

  /** By the number of arguments, the instructions that push a copy of the first. */
  private static final int[][] COPY_FIRST = {
    {}, {Opcodes.DUP}, {Opcodes.DUP2, Opcodes.POP}, {Opcodes.DUP2_X1, Opcodes.POP2, Opcodes.DUP_X2}
  };

  private final String className;

  GuardInserter(MethodVisitor next, String className) {
    super(Opcodes.ASM9, next);
    this.className = className;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    String method = owner + "." + name;
    if (name.equals("isHardwareAccelerated")) {
      Guards.HARDWARE_ASKERS.add(className.replace('/', '.'));
    }
    // A replacement for a call to super would lead back to the override.
    if (REPLACED.contains(method) && opcode != Opcodes.INVOKESPECIAL) {
      guarded(
          name,
          "("
              + (opcode == Opcodes.INVOKESTATIC ? "" : "L" + owner + ";")
              + descriptor.substring(1));
      return;
    }
    if (WRITERS.contains(method)
        && descriptor.matches("\\(Ljava/(io/File|lang/String|nio/file/Path);.*")
        && Type.getArgumentCount(descriptor) < COPY_FIRST.length) {
      for (int instruction : COPY_FIRST[Type.getArgumentCount(descriptor)]) {
        super.visitInsn(instruction);
      }
      guarded("willWrite", "(Ljava/lang/Object;)V");
    } else if (method.equals("java/io/RandomAccessFile.<init>")) {
      super.visitInsn(Opcodes.DUP2);
      guarded("willOpen", "(Ljava/lang/Object;Ljava/lang/String;)V");
    } else if (method.equals("java/util/zip/ZipFile.<init>")
        && Type.getArgumentCount(descriptor) == 1) {
      super.visitInsn(Opcodes.DUP);
      guarded("willOpenZip", "(Ljava/lang/Object;)V");
    } else if (name.equals("getInstance")
        && owner.matches("(java/security|javax/crypto)/.*")
        && descriptor.startsWith("(Ljava/lang/String;Ljava/lang/String;)")) {
      super.visitInsn(Opcodes.SWAP);
      super.visitInsn(Opcodes.DUP_X1);
      super.visitLdcInsn(owner.substring(owner.lastIndexOf('/') + 1));
      guarded("provider", "(" + "Ljava/lang/String;".repeat(3) + ")Ljava/lang/String;");
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
  }

  private void guarded(String name, String descriptor) {
    super.visitMethodInsn(Opcodes.INVOKESTATIC, GUARDED, name, descriptor, false);
  }
}
