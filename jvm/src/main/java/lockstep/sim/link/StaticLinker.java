package lockstep.sim.link;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Takes Robolectric's indirection out of every method that nothing replaces.
 *
 * <p>In the instrumented jars each method is a stub that ends in {@code invokedynamic}, with the
 * real body in a private twin. Linking thousands of those call sites is most of Robolectric's
 * start-up. Here the twin takes the stub's place, and only call sites with a shadow or a hook
 * remain. The class file is edited in place, because parsing its code would cost what this saves.
 */
final class StaticLinker {
  private static final byte[] THEIR_BOOTSTRAPS =
      "org/robolectric/internal/bytecode/InvokeDynamicSupport".getBytes(StandardCharsets.UTF_8);
  private static final byte[] OUR_BOOTSTRAPS =
      "lockstep/sim/link/Bootstraps".getBytes(StandardCharsets.UTF_8);
  private static final int TAG_UTF8 = 1;
  private static final int TAG_INVOKE_DYNAMIC = 18;

  /** An {@code invokedynamic} and the return after it. */
  private static final int STUB_TAIL = 6;

  private record Member(int start, int end, int code, int codeLength, boolean constant) {}

  private final String className;
  private final byte[] bytes;
  private final ClassReader reader;
  private final char[] chars;
  private final Set<String> shadowed;
  private final Set<String> hooked;
  private final boolean needsShadowObject;
  private int position;

  /**
   * @param shadowed the names that this class's shadow may replace, or null if it has none
   * @param needsShadowObject whether this class or an ancestor has a shadow
   */
  StaticLinker(
      String className,
      byte[] bytes,
      ClassReader reader,
      Set<String> shadowed,
      boolean needsShadowObject) {
    this.className = className;
    this.bytes = bytes;
    this.reader = reader;
    this.chars = new char[reader.getMaxStringLength()];
    this.shadowed = shadowed;
    this.hooked = Hooks.methodNames(className);
    this.needsShadowObject = needsShadowObject;
  }

  byte[] link() {
    position = reader.header + 8 + 2 * u2(reader.header + 6);
    for (Member field : members()) {
      if ((u2(field.start) & Opcodes.ACC_STATIC) != 0 && !field.constant) {
        ProcessStatics.declare(className, utf8(field.start + 2), utf8(field.start + 4));
      }
    }
    int methodsStart = position;
    List<Member> methods = members();
    int methodsEnd = position;
    for (Member method : methods) {
      if (utf8(method.start + 2).equals("<clinit>")) {
        ProcessStatics.declareInitializer(className);
      }
    }
    int[] bootstraps = bootstrapMethods();
    int theirName = bootstraps == null ? -1 : theirBootstrapsName();
    if (theirName < 0) {
      return bytes;
    }

    Map<Integer, Member> byNameAndType = new HashMap<>();
    for (Member method : methods) {
      byNameAndType.put(reader.readInt(method.start + 2), method);
    }
    List<Member> kept = new ArrayList<>();
    for (Member method : methods) {
      if (!linkStub(method, bootstraps, byNameAndType)) {
        kept.add(method);
      }
    }

    ByteBuffer out = ByteBuffer.allocate(bytes.length);
    int afterName = theirName + 2 + THEIR_BOOTSTRAPS.length;
    out.put(bytes, 0, theirName).putShort((short) OUR_BOOTSTRAPS.length).put(OUR_BOOTSTRAPS);
    out.put(bytes, afterName, methodsStart - afterName).putShort((short) kept.size());
    for (Member method : kept) {
      out.put(bytes, method.start, method.end - method.start);
    }
    out.put(bytes, methodsEnd, bytes.length - methodsEnd);
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Returns true if the method was a stub whose twin has taken its place. */
  private boolean linkStub(Member method, int[] bootstraps, Map<Integer, Member> byNameAndType) {
    if (method.codeLength < STUB_TAIL) {
      return false;
    }
    if (utf8(method.start + 2).equals("$$robo$init")) {
      if (!needsShadowObject) {
        Arrays.fill(bytes, method.code, method.code + method.codeLength, (byte) Opcodes.RETURN);
      }
      return false;
    }
    int call = method.code + method.codeLength - STUB_TAIL;
    int site = callSiteAt(call);
    if (site < 0) {
      return false;
    }
    int bootstrap = bootstraps[u2(site)];
    int bootstrapMethod = referenceOf(u2(bootstrap));
    String bootstrapName = utf8(nameAndType(bootstrapMethod));
    boolean isStatic = bootstrapName.equals("bootstrapStatic");
    if (!reader.readClass(item(bootstrapMethod), chars).endsWith("InvokeDynamicSupport")
        || !isStatic && !bootstrapName.equals("bootstrap")) {
      return false;
    }
    String name = utf8(item(u2(site + 2)));
    boolean isNative = reader.readInt(item(u2(bootstrap + 6))) != 0;
    boolean yieldsNull = isNative && !utf8(method.start + 4).matches(".*\\)[A-Z]");
    if (yieldsNull
        || hooked.contains(name)
        || shadowed != null && (isNative || shadowed.contains(name))) {
      return false;
    }
    int twin = referenceOf(u2(bootstrap + 4));
    Member body = byNameAndType.get(reader.readInt(nameAndType(twin)));
    // Shadows call twins by name, and a constructor's stub holds the call to super.
    if (shadowed == null && body != null && !name.equals("__constructor__")) {
      System.arraycopy(bytes, method.start, bytes, body.start, 4);
      return true;
    }
    bytes[call] = (byte) (isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKESPECIAL);
    bytes[call + 1] = (byte) (twin >> 8);
    bytes[call + 2] = (byte) twin;
    return false;
  }

  /** The constant of the {@code invokedynamic} at this offset, or -1 if there is none. */
  private int callSiteAt(int offset) {
    if (reader.readByte(offset) != Opcodes.INVOKEDYNAMIC || u2(offset + 3) != 0) {
      return -1;
    }
    int index = u2(offset + 1);
    int item = index < reader.getItemCount() ? item(index) : 0;
    return item > 0 && bytes[item - 1] == TAG_INVOKE_DYNAMIC ? item : -1;
  }

  private List<Member> members() {
    int count = u2(position);
    position += 2;
    List<Member> members = new ArrayList<>(count);
    while (members.size() < count) {
      int start = position;
      int code = 0;
      int codeLength = 0;
      boolean constant = false;
      position += 8;
      for (int attributes = u2(start + 6); attributes > 0; attributes--) {
        String attribute = utf8(position);
        if (attribute.equals("Code")) {
          codeLength = reader.readInt(position + 10);
          code = position + 14;
        }
        constant |= attribute.equals("ConstantValue");
        position += 6 + reader.readInt(position + 2);
      }
      members.add(new Member(start, position, code, codeLength, constant));
    }
    return members;
  }

  private int[] bootstrapMethods() {
    int at = position + 2;
    for (int attributes = u2(position); attributes > 0; attributes--) {
      if (utf8(at).equals("BootstrapMethods")) {
        int[] offsets = new int[u2(at + 6)];
        at += 8;
        for (int i = 0; i < offsets.length; i++) {
          offsets[i] = at;
          at += 4 + 2 * u2(at + 2);
        }
        return offsets;
      }
      at += 6 + reader.readInt(at + 2);
    }
    return null;
  }

  private int theirBootstrapsName() {
    int length = THEIR_BOOTSTRAPS.length;
    for (int i = 1; i < reader.getItemCount(); i++) {
      int item = item(i);
      if (item > 0
          && bytes[item - 1] == TAG_UTF8
          && u2(item) == length
          && Arrays.equals(bytes, item + 2, item + 2 + length, THEIR_BOOTSTRAPS, 0, length)) {
        return item;
      }
    }
    return -1;
  }

  private int referenceOf(int methodHandle) {
    return u2(item(methodHandle) + 1);
  }

  private int nameAndType(int reference) {
    return item(u2(item(reference) + 2));
  }

  private int item(int index) {
    return reader.getItem(index);
  }

  private int u2(int offset) {
    return reader.readUnsignedShort(offset);
  }

  private String utf8(int offset) {
    return reader.readUTF8(offset, chars);
  }
}
