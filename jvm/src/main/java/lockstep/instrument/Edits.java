package lockstep.instrument;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jf.dexlib2.AccessFlags;
import org.jf.dexlib2.Opcode;
import org.jf.dexlib2.builder.BuilderInstruction;
import org.jf.dexlib2.builder.MutableMethodImplementation;
import org.jf.dexlib2.builder.instruction.BuilderInstruction31c;
import org.jf.dexlib2.builder.instruction.BuilderInstruction32x;
import org.jf.dexlib2.builder.instruction.BuilderInstruction3rc;
import org.jf.dexlib2.iface.Method;
import org.jf.dexlib2.iface.MethodImplementation;
import org.jf.dexlib2.iface.instruction.Instruction;
import org.jf.dexlib2.immutable.reference.ImmutableMethodReference;
import org.jf.dexlib2.immutable.reference.ImmutableStringReference;

/**
 * The probes planned for one method. Each loads a string and passes it to a method of {@link
 * Probes}.
 *
 * <p>At entry every local register is free. Elsewhere, or with no locals, the method gains a
 * register. Parameters always arrive in the last ones, so they are first moved down to where the
 * code expects them, and no original instruction changes.
 */
final class Edits {
  private static final String RUNTIME = "L" + Probes.class.getName().replace('.', '/') + ";";
  private static final String OBJECT = "Ljava/lang/Object;";

  /** The last register that an instruction can load a string into. */
  private static final int LAST_LOADABLE = 255;

  private record Call(int index, String runtimeMethod, String text) {}

  private final Method method;
  private final List<Call> atEntry = new ArrayList<>();
  private final List<Call> inside = new ArrayList<>();
  private boolean passArguments;

  Edits(Method method) {
    this.method = method;
  }

  /** dexlib2 cannot rebuild a method that has this instruction. */
  static boolean canEdit(MethodImplementation code) {
    for (Instruction instruction : code.getInstructions()) {
      if (instruction.getOpcode() == Opcode.INVOKE_POLYMORPHIC_RANGE) {
        return false;
      }
    }
    return true;
  }

  void atEntry(String runtimeMethod, String text) {
    atEntry.add(new Call(0, runtimeMethod, text));
  }

  /** Hands the method's object and int arguments to the runtime, ahead of the entry probes. */
  void passArguments() {
    passArguments = true;
  }

  void before(int index, String runtimeMethod, String text) {
    inside.add(new Call(index, runtimeMethod, text));
  }

  boolean isEmpty() {
    return atEntry.isEmpty() && inside.isEmpty();
  }

  /** False when the method has too many registers for probes anywhere but at its entry. */
  boolean fits() {
    return inside.isEmpty() || method.getImplementation().getRegisterCount() <= LAST_LOADABLE;
  }

  MethodImplementation apply() {
    MethodImplementation original = method.getImplementation();
    int registers = original.getRegisterCount();
    var parameters = new ArrayList<String>();
    if (!AccessFlags.STATIC.isSet(method.getAccessFlags())) {
      parameters.add(method.getDefiningClass());
    }
    int firstDeclared = parameters.size();
    method.getParameterTypes().forEach(type -> parameters.add(type.toString()));
    int locals = registers - parameters.stream().mapToInt(Edits::width).sum();
    List<Call> placeable = fits() ? inside : List.of();
    boolean grow = locals == 0 || !placeable.isEmpty();
    int scratch = grow ? registers : 0;

    var code =
        new MutableMethodImplementation(original) {
          @Override
          public int getRegisterCount() {
            return grow ? registers + 1 : registers;
          }
        };
    for (Call call :
        placeable.stream().sorted(Comparator.comparing(Call::index).reversed()).toList()) {
      // The probe takes the instruction's place, so that jumps to it reach the probe too.
      BuilderInstruction probed = code.getInstructions().get(call.index);
      code.replaceInstruction(call.index, load(scratch, call));
      code.addInstruction(call.index + 1, send(scratch, call));
      code.addInstruction(call.index + 2, probed);
    }

    var moves = new ArrayList<BuilderInstruction>();
    var entry = new ArrayList<BuilderInstruction>();
    int register = locals;
    for (int i = 0; i < parameters.size(); i++) {
      String type = parameters.get(i);
      if (grow) {
        moves.add(new BuilderInstruction32x(move(type), register, register + 1));
      }
      if (passArguments && i >= firstDeclared && (isObject(type) || type.equals("I"))) {
        entry.add(invoke(register, "argument", isObject(type) ? OBJECT : type));
      }
      register += width(type);
    }
    entry.addAll(0, moves);
    atEntry.forEach(call -> entry.addAll(List.of(load(scratch, call), send(scratch, call))));
    // Labels stay with the original first instruction, so a loop back to it skips all this.
    for (int i = 0; i < entry.size(); i++) {
      code.addInstruction(i, entry.get(i));
    }
    return code;
  }

  private static boolean isObject(String type) {
    return type.length() > 1;
  }

  private static int width(String type) {
    return type.equals("J") || type.equals("D") ? 2 : 1;
  }

  private static Opcode move(String type) {
    if (isObject(type)) {
      return Opcode.MOVE_OBJECT_16;
    }
    return width(type) == 2 ? Opcode.MOVE_WIDE_16 : Opcode.MOVE_16;
  }

  private static BuilderInstruction load(int register, Call call) {
    return new BuilderInstruction31c(
        Opcode.CONST_STRING_JUMBO, register, new ImmutableStringReference(call.text));
  }

  private static BuilderInstruction send(int register, Call call) {
    return invoke(register, call.runtimeMethod, "Ljava/lang/String;");
  }

  private static BuilderInstruction invoke(int register, String name, String parameter) {
    var target = new ImmutableMethodReference(RUNTIME, name, List.of(parameter), "V");
    return new BuilderInstruction3rc(Opcode.INVOKE_STATIC_RANGE, register, 1, target);
  }
}
