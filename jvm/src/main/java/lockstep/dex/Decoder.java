package lockstep.dex;

import static lockstep.dex.DexClasses.internalName;
import static org.objectweb.asm.Type.INT_TYPE;
import static org.objectweb.asm.Type.LONG_TYPE;

import java.lang.invoke.MethodType;
import java.util.List;
import org.jf.dexlib2.Opcode;
import org.jf.dexlib2.iface.instruction.DualReferenceInstruction;
import org.jf.dexlib2.iface.instruction.FiveRegisterInstruction;
import org.jf.dexlib2.iface.instruction.Instruction;
import org.jf.dexlib2.iface.instruction.OneRegisterInstruction;
import org.jf.dexlib2.iface.instruction.ReferenceInstruction;
import org.jf.dexlib2.iface.instruction.RegisterRangeInstruction;
import org.jf.dexlib2.iface.instruction.ThreeRegisterInstruction;
import org.jf.dexlib2.iface.instruction.TwoRegisterInstruction;
import org.jf.dexlib2.iface.instruction.VariableRegisterInstruction;
import org.jf.dexlib2.iface.instruction.WideLiteralInstruction;
import org.jf.dexlib2.iface.instruction.formats.ArrayPayload;
import org.jf.dexlib2.iface.reference.CallSiteReference;
import org.jf.dexlib2.iface.reference.FieldReference;
import org.jf.dexlib2.iface.reference.MethodHandleReference;
import org.jf.dexlib2.iface.reference.MethodProtoReference;
import org.jf.dexlib2.iface.reference.MethodReference;
import org.jf.dexlib2.iface.reference.Reference;
import org.jf.dexlib2.iface.reference.StringReference;
import org.jf.dexlib2.iface.reference.TypeReference;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Turns one DEX instruction into a {@link Statement}. */
final class Decoder {
  private static final Type OBJECT = Kind.REFERENCE.type;

  /** The elements of arrays, from the JVM's {@code T_BOOLEAN} on. */
  private static final String PRIMITIVES = "ZCFDBSIJ";

  private final Instruction instruction;
  private final Opcode opcode;
  private final Type[] held;
  private final Statement statement = new Statement();

  /**
   * @param held for each register, its array type or {@code Object} if it has a reference, a
   *     primitive if it has a number, and null if it has only been zero
   */
  Decoder(Instruction instruction, Type[] held) {
    this.instruction = instruction;
    this.opcode = instruction.getOpcode();
    this.held = held;
  }

  /** {@code related} is the instruction's payload or, without one, the instruction after it. */
  Statement decode(Instruction related, Type returned) {
    return switch (opcode) {
      // The call before takes a result itself.
      case NOP, MOVE_RESULT, MOVE_RESULT_WIDE, MOVE_RESULT_OBJECT -> statement;
      case MOVE_EXCEPTION -> statement.into(first(), OBJECT);
      case MOVE,
          MOVE_FROM16,
          MOVE_16,
          MOVE_WIDE,
          MOVE_WIDE_FROM16,
          MOVE_WIDE_16,
          MOVE_OBJECT,
          MOVE_OBJECT_FROM16,
          MOVE_OBJECT_16 -> {
        statement.source = second();
        yield statement.into(first(), null);
      }
      case CONST_4,
          CONST_16,
          CONST,
          CONST_HIGH16,
          CONST_WIDE_16,
          CONST_WIDE_32,
          CONST_WIDE,
          CONST_WIDE_HIGH16 -> {
        statement.literal = ((WideLiteralInstruction) instruction).getWideLiteral();
        yield statement.into(first(), null);
      }
      case CONST_STRING, CONST_STRING_JUMBO -> constant(((StringReference) named()).getString());
      case CONST_CLASS -> statement.then(classOf(namedType())).into(first(), OBJECT);
      case CONST_METHOD_TYPE -> constant(Constants.of((MethodProtoReference) named()));
      case CONST_METHOD_HANDLE -> constant(Constants.of((MethodHandleReference) named()));
      case RETURN_VOID -> statement.then(Opcodes.RETURN);
      case RETURN, RETURN_WIDE, RETURN_OBJECT ->
          statement.read(first(), returned).then(returned.getOpcode(Opcodes.IRETURN));
      case THROW -> statement.read(first(), OBJECT).then(Opcodes.ATHROW);
      case MONITOR_ENTER -> statement.read(first(), OBJECT).then(Opcodes.MONITORENTER);
      case MONITOR_EXIT -> statement.read(first(), OBJECT).then(Opcodes.MONITOREXIT);
      case CHECK_CAST -> {
        Type type = namedType();
        yield statement.read(first(), OBJECT).then(on(Opcodes.CHECKCAST, type)).into(first(), type);
      }
      case INSTANCE_OF ->
          statement
              .read(second(), OBJECT)
              .then(on(Opcodes.INSTANCEOF, namedType()))
              .into(first(), INT_TYPE);
      case NEW_INSTANCE -> statement.then(on(Opcodes.NEW, namedType())).into(first(), OBJECT);
      case NEW_ARRAY -> {
        Type type = namedType();
        yield statement.read(second(), INT_TYPE).then(newArray(type)).into(first(), type);
      }
      case ARRAY_LENGTH ->
          statement.read(second(), OBJECT).then(Opcodes.ARRAYLENGTH).into(first(), INT_TYPE);
      case FILLED_NEW_ARRAY, FILLED_NEW_ARRAY_RANGE -> filledArray(related);
      case FILL_ARRAY_DATA -> fill((ArrayPayload) related);
      case GOTO, GOTO_16, GOTO_32 -> statement.jumping(Opcodes.GOTO);
      case PACKED_SWITCH -> statement.read(first(), INT_TYPE).jumping(Opcodes.TABLESWITCH);
      case SPARSE_SWITCH -> statement.read(first(), INT_TYPE).jumping(Opcodes.LOOKUPSWITCH);
      case IF_EQ, IF_NE, IF_LT, IF_GE, IF_GT, IF_LE -> compareTwo();
      case IF_EQZ, IF_NEZ, IF_LTZ, IF_GEZ, IF_GTZ, IF_LEZ -> compareWithZero();
      case AGET, APUT -> accessArray(INT_TYPE);
      case AGET_WIDE, APUT_WIDE -> accessArray(LONG_TYPE);
      case AGET_OBJECT, APUT_OBJECT -> accessArray(OBJECT);
      case AGET_BOOLEAN, APUT_BOOLEAN, AGET_BYTE, APUT_BYTE -> accessArray(Type.BYTE_TYPE);
      case AGET_CHAR, APUT_CHAR -> accessArray(Type.CHAR_TYPE);
      case AGET_SHORT, APUT_SHORT -> accessArray(Type.SHORT_TYPE);
      case INVOKE_VIRTUAL, INVOKE_VIRTUAL_RANGE, INVOKE_POLYMORPHIC, INVOKE_POLYMORPHIC_RANGE ->
          call(Opcodes.INVOKEVIRTUAL, related);
      case INVOKE_SUPER, INVOKE_SUPER_RANGE, INVOKE_DIRECT, INVOKE_DIRECT_RANGE ->
          call(Opcodes.INVOKESPECIAL, related);
      case INVOKE_STATIC, INVOKE_STATIC_RANGE -> call(Opcodes.INVOKESTATIC, related);
      case INVOKE_INTERFACE, INVOKE_INTERFACE_RANGE -> call(Opcodes.INVOKEINTERFACE, related);
      case INVOKE_CUSTOM, INVOKE_CUSTOM_RANGE -> callSite(related);
      default ->
          instruction instanceof ReferenceInstruction
              ? accessField((FieldReference) named())
              : Arithmetic.decode((TwoRegisterInstruction) instruction);
    };
  }

  static AbstractInsnNode number(int value) {
    if (value >= -1 && value <= 5) {
      return new InsnNode(Opcodes.ICONST_0 + value);
    }
    return value == (short) value
        ? new IntInsnNode(value == (byte) value ? Opcodes.BIPUSH : Opcodes.SIPUSH, value)
        : new LdcInsnNode(value);
  }

  private int first() {
    return ((OneRegisterInstruction) instruction).getRegisterA();
  }

  private int second() {
    return ((TwoRegisterInstruction) instruction).getRegisterB();
  }

  private Reference named() {
    return ((ReferenceInstruction) instruction).getReference();
  }

  private Type namedType() {
    return Type.getType(((TypeReference) named()).getType());
  }

  private int[] listedRegisters() {
    int[] registers = new int[((VariableRegisterInstruction) instruction).getRegisterCount()];
    if (instruction instanceof FiveRegisterInstruction five) {
      return new int[] {
        five.getRegisterC(),
        five.getRegisterD(),
        five.getRegisterE(),
        five.getRegisterF(),
        five.getRegisterG()
      };
    }
    for (int index = 0; index < registers.length; index++) {
      registers[index] = ((RegisterRangeInstruction) instruction).getStartRegister() + index;
    }
    return registers;
  }

  private Statement constant(Object value) {
    return statement.then(new LdcInsnNode(value)).into(first(), OBJECT);
  }

  /** D8 writes {@code int.class} as a constant, which the JVM has only for classes and arrays. */
  private static AbstractInsnNode classOf(Type type) {
    if (type.getSort() >= Type.ARRAY) {
      return new LdcInsnNode(type);
    }
    MethodType returning = MethodType.fromMethodDescriptorString("()" + type.getDescriptor(), null);
    String box = Type.getInternalName(returning.wrap().returnType());
    return new FieldInsnNode(Opcodes.GETSTATIC, box, "TYPE", "Ljava/lang/Class;");
  }

  private static AbstractInsnNode on(int opcode, Type type) {
    return new TypeInsnNode(opcode, type.getInternalName());
  }

  private static Type elementOf(Type array) {
    return Type.getType(array.getDescriptor().substring(1));
  }

  private static AbstractInsnNode newArray(Type array) {
    Type element = elementOf(array);
    int primitive = PRIMITIVES.indexOf(element.getDescriptor().charAt(0));
    return primitive < 0
        ? on(Opcodes.ANEWARRAY, element)
        : new IntInsnNode(Opcodes.NEWARRAY, Opcodes.T_BOOLEAN + primitive);
  }

  private Statement filledArray(Instruction next) {
    Type array = namedType();
    Type element = elementOf(array);
    int length = ((VariableRegisterInstruction) instruction).getRegisterCount();
    int[] registers = listedRegisters();
    statement.then(number(length)).then(newArray(array));
    for (int index = 0; index < length; index++) {
      statement.then(Opcodes.DUP).then(number(index)).read(registers[index], element);
      statement.then(element.getOpcode(Opcodes.IASTORE));
    }
    return giving(array, next);
  }

  private Statement fill(ArrayPayload data) {
    List<Number> elements = data.getArrayElements();
    for (int start = 0; start < elements.size(); start += ArrayData.ELEMENTS_PER_TEXT) {
      int end = Math.min(elements.size(), start + ArrayData.ELEMENTS_PER_TEXT);
      statement.read(first(), OBJECT).then(number(start));
      statement.then(
          new LdcInsnNode(ArrayData.text(elements.subList(start, end), data.getElementWidth())));
      statement.then(
          new MethodInsnNode(
              Opcodes.INVOKESTATIC,
              Type.getInternalName(ArrayData.class),
              "fill",
              "(Ljava/lang/Object;ILjava/lang/String;)V"));
    }
    return statement;
  }

  private boolean holdsReference(int register) {
    statement.isProvisional = true;
    return held[register] != null && held[register].getSort() >= Type.ARRAY;
  }

  /**
   * DEX and the JVM both list equal, unequal, less, at least, greater and at most in this order.
   */
  private Statement compareTwo() {
    int relation = opcode.ordinal() - Opcode.IF_EQ.ordinal();
    boolean references = holdsReference(first()) || holdsReference(second());
    Type type = references ? OBJECT : INT_TYPE;
    statement.read(first(), type).read(second(), type);
    return statement.jumping((references ? Opcodes.IF_ACMPEQ : Opcodes.IF_ICMPEQ) + relation);
  }

  private Statement compareWithZero() {
    int relation = opcode.ordinal() - Opcode.IF_EQZ.ordinal();
    return holdsReference(first())
        ? statement.read(first(), OBJECT).jumping(Opcodes.IFNULL + relation)
        : statement.read(first(), INT_TYPE).jumping(Opcodes.IFEQ + relation);
  }

  /** One instruction serves whole and floating numbers alike, so the array's type decides. */
  private Statement accessArray(Type usual) {
    if (!holdsReference(second())) {
      // The array is null. Zero suits whatever the code goes on to do with the element.
      statement.then(Opcodes.ACONST_NULL).then(Opcodes.ATHROW).literal = 0L;
      return opcode.setsRegister() ? statement.into(first(), null) : statement;
    }
    Type array = held[second()];
    Type element = array.getSort() == Type.ARRAY ? elementOf(array) : usual;
    statement.read(second(), OBJECT);
    statement.read(((ThreeRegisterInstruction) instruction).getRegisterC(), INT_TYPE);
    return opcode.setsRegister()
        ? statement.then(element.getOpcode(Opcodes.IALOAD)).into(first(), element)
        : statement.read(first(), element).then(element.getOpcode(Opcodes.IASTORE));
  }

  private Statement accessField(FieldReference field) {
    String descriptor = field.getType();
    Type type = Type.getType(descriptor);
    boolean isStatic = opcode.isStaticFieldAccessor();
    boolean reads = opcode.setsRegister();
    if (!isStatic) {
      statement.read(second(), OBJECT);
    }
    if (!reads) {
      statement.read(first(), type);
    }
    int access = (isStatic ? Opcodes.GETSTATIC : Opcodes.GETFIELD) + (reads ? 0 : 1);
    String owner = internalName(field.getDefiningClass());
    statement.then(new FieldInsnNode(access, owner, field.getName(), descriptor));
    return reads ? statement.into(first(), type) : statement;
  }

  private Statement call(int how, Instruction next) {
    MethodReference method = (MethodReference) named();
    String descriptor =
        instruction instanceof DualReferenceInstruction polymorphic
            ? Constants.of((MethodProtoReference) polymorphic.getReference2()).getDescriptor()
            : DexClasses.descriptor(method);
    readArguments(descriptor, how != Opcodes.INVOKESTATIC);
    String owner = internalName(method.getDefiningClass());
    statement.then(new MethodInsnNode(how, owner, method.getName(), descriptor));
    return giving(Type.getReturnType(descriptor), next);
  }

  private Statement callSite(Instruction next) {
    CallSiteReference site = (CallSiteReference) named();
    Type type = Constants.of(site.getMethodProto());
    readArguments(type.getDescriptor(), false);
    statement.then(
        new InvokeDynamicInsnNode(
            site.getMethodName(),
            type.getDescriptor(),
            Constants.of(site.getMethodHandle()),
            site.getExtraArguments().stream().map(Constants::of).toArray()));
    return giving(type.getReturnType(), next);
  }

  private void readArguments(String descriptor, boolean hasReceiver) {
    int[] registers = listedRegisters();
    int next = 0;
    if (hasReceiver) {
      statement.read(registers[next++], OBJECT);
    }
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      statement.read(registers[next], parameter);
      next += parameter.getSize();
    }
  }

  private Statement giving(Type result, Instruction next) {
    int register =
        switch (next == null ? Opcode.NOP : next.getOpcode()) {
          case MOVE_RESULT, MOVE_RESULT_WIDE, MOVE_RESULT_OBJECT ->
              ((OneRegisterInstruction) next).getRegisterA();
          default -> Statement.NONE;
        };
    return result.getSort() == Type.VOID ? statement : statement.into(register, result);
  }
}
