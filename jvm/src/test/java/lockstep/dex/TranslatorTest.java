package lockstep.dex;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.jf.dexlib2.DexFileFactory;
import org.jf.dexlib2.Opcode;
import org.jf.dexlib2.iface.DexFile;
import org.jf.dexlib2.iface.instruction.Instruction;
import org.jf.dexlib2.iface.instruction.formats.Instruction21c;
import org.jf.dexlib2.iface.reference.FieldReference;
import org.jf.dexlib2.immutable.instruction.ImmutableInstruction21c;
import org.jf.dexlib2.immutable.reference.ImmutableTypeReference;
import org.jf.dexlib2.rewriter.DexRewriter;
import org.jf.dexlib2.rewriter.Rewriter;
import org.jf.dexlib2.rewriter.RewriterModule;
import org.jf.dexlib2.rewriter.Rewriters;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Runs one program as javac made it, and again after its way through DEX. */
public final class TranslatorTest {
  private static final String SOURCE =
      """
      import java.lang.annotation.*;
      import java.util.*;
      public class Sample {
        @Retention(RetentionPolicy.RUNTIME) @interface Tag { Size size() default Size.S; int[] at(); }
        enum Size { S, L }
        static class Base { static final List<String> ORDER = new ArrayList<>(); static { ORDER.add("base"); } }
        static class Sub extends Base { static int count = 5; static { ORDER.add("sub"); } }
        static class Once { static { if (System.getProperty("fail") != null) throw new IllegalStateException(); } }
        static class Single { static final Single IT = new Single(); int uses; }
        @Tag(at = {1, 2}) static Map<String, List<? extends Number>> field;

        public static String numbers() {
          float[] floats = {0, 1.5f, -0f}; double[][] doubles = {{0, 2.25}}; long[] longs = {1L << 40, -1};
          char[] chars = {'/', '\\uffff'}; byte[] bytes = {-128, 7}; boolean[] flags = {true, false};
          float sum = 0; double product = 1; Object nothing = null;
          for (int i = 0; i < floats.length; i++) {
            sum += floats[i]; floats[i] = i == 1 ? 0 : sum; product *= doubles[0][1] - i;
            nothing = nothing == null && i > 0 ? floats : null;
          }
          int mixed = (int) (longs[0] >>> 35) ^ ~bytes[0] % 5 + (3 - chars[1]) / 2 + (short) 70000;
          switch (mixed & 3) { case 0: sum++; case 1: sum--; break; case 2: sum = -sum; default: sum *= 2; }
          switch (mixed) { case -1000000: sum++; case 9: sum--; }
          return Arrays.deepToString(new Object[] {floats, doubles, longs, chars, bytes, flags, sum, product, mixed,
              nothing == null, ~longs[0], Double.NaN < product, Double.NaN > product, (char) mixed + 0, (long) sum});
        }

        public static String locks() {
          Object outer = new Object(), inner = new Object(); int state = 0;
          try {
            synchronized (outer) { synchronized (inner) { while (state < 100000) state++; state /= state - state; } }
          } catch (ArithmeticException expected) { state++; } finally { state *= 2; }
          return state + " " + Thread.holdsLock(outer) + Thread.holdsLock(inner);
        }

        public static String reflection() throws Exception {
          Tag tag = Sample.class.getDeclaredField("field").getAnnotation(Tag.class);
          Class<?> local = new Object() {}.getClass();
          return (tag.size() == Size.S) + Arrays.toString(tag.at()) + Sample.class.getDeclaredField("field").getGenericType()
              + Sub.class.getDeclaringClass() + Sub.class.getSimpleName() + local.getEnclosingMethod()
              + EnumSet.allOf(Size.class).contains(Size.L) + (Size.valueOf("L") == Size.L);
        }

        public static String statics() throws Exception {
          Single single = (Single) Single.class.getDeclaredField("IT").get(null);
          return Sub.count++ + " " + Base.ORDER + single.uses++ + (single == Single.IT);
        }

        public static String primitives() {
          return Arrays.toString(new Class<?>[] {void.class, boolean.class, byte.class, char.class, short.class,
              int.class, long.class, float.class, double.class, int[].class});
        }

        public static String once() { new Once(); return "made"; }

        public static String tooLong() {
          int x = 1, y = 0;
          try {
            for (y = 3; y >= 0; y--) { LINES x += 6 / y; }
          } catch (ArithmeticException expected) { return x + 0.5 + " " + y; }
          return null;
        }
      }
      """
          .replace("LINES", "x = x * 31 + y;".repeat(8500));

  @ClassRule public static final TemporaryFolder FOLDER = new TemporaryFolder();

  private static Path classes;
  private static AppCode code;

  @BeforeClass
  public static void compile() throws IOException {
    classes = FOLDER.newFolder().toPath();
    String source = Files.writeString(FOLDER.newFile("Sample.java").toPath(), SOURCE).toString();
    String[] options = {
      "--release", "8", "-Xlint:-options", "-proc:none", "-d", classes.toString(), source
    };
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, options));
    File dex = FOLDER.newFile("classes.dex");
    com.android.dx.command.dexer.Main.main(
        new String[] {"--no-optimize", "--output=" + dex, classes.toString()});
    DexFileFactory.writeDexFile(dex.getPath(), asD8Writes(DexFileFactory.loadDexFile(dex, null)));
    Path apk = FOLDER.getRoot().toPath().resolve("sample.apk");
    try (var archive = FileSystems.newFileSystem(apk, Map.of("create", true))) {
      Files.copy(dex.toPath(), archive.getPath("classes.dex"));
    }
    code = new AppCode(List.of(apk), apk, 35, null);
  }

  /** Where dx reads {@code Integer.TYPE}, D8 has a constant. */
  private static DexFile asD8Writes(DexFile dex) {
    var primitives =
        Map.of(
            "Void",
            "V",
            "Boolean",
            "Z",
            "Byte",
            "B",
            "Character",
            "C",
            "Short",
            "S",
            "Integer",
            "I",
            "Long",
            "J",
            "Float",
            "F",
            "Double",
            "D");
    Rewriter<Instruction> toConstant =
        instruction -> {
          if (instruction instanceof Instruction21c read
              && read.getReference() instanceof FieldReference field
              && field.getName().equals("TYPE")) {
            String box = field.getDefiningClass().replaceAll(".*/|;", "");
            var type = new ImmutableTypeReference(primitives.get(box));
            return new ImmutableInstruction21c(Opcode.CONST_CLASS, read.getRegisterA(), type);
          }
          return instruction;
        };
    var module =
        new RewriterModule() {
          @Override
          public Rewriter<Instruction> getInstructionRewriter(Rewriters rewriters) {
            return toConstant;
          }
        };
    return new DexRewriter(module).getDexFileRewriter().rewrite(dex);
  }

  private static AppLoader newLoader() {
    Class<?>[] faces = {ProcessHooks.class};
    Object hooks =
        java.lang.reflect.Proxy.newProxyInstance(
            faces[0].getClassLoader(), faces, (self, method, args) -> null);
    return code.newLoader(ClassLoader.getPlatformClassLoader(), (ProcessHooks) hooks);
  }

  private static Object run(ClassLoader loader, String method) throws ReflectiveOperationException {
    return loader.loadClass("Sample").getMethod(method).invoke(null);
  }

  private static boolean restart(AppLoader loader) {
    loader.kill();
    boolean canServe = loader.clear();
    loader.revive();
    return canServe;
  }

  @Test
  public void everyProcessDoesWhatTheOriginalDoes() throws Exception {
    AppLoader loader = newLoader();
    for (int process = 0; process < 3; process++) {
      try (var original = new URLClassLoader(new URL[] {classes.toUri().toURL()}, null)) {
        for (String method :
            List.of(
                "numbers", "locks", "reflection", "statics", "statics", "primitives", "tooLong")) {
          assertEquals(method, run(original, method), run(loader, method));
        }
      }
      assertTrue(restart(loader));
    }
    assertTrue(
        new String(code.linked("Sample"), StandardCharsets.ISO_8859_1)
            .contains("tooLong" + LongMethod.PART));
  }

  @Test
  public void aFailedInitializerFailsForItsProcessAlone() throws Exception {
    AppLoader used = newLoader();
    run(used, "once");
    restart(used);
    AppLoader fresh = newLoader();
    System.setProperty("fail", "");
    for (AppLoader loader : List.of(used, fresh)) {
      for (var error : List.of(ExceptionInInitializerError.class, NoClassDefFoundError.class)) {
        assertEquals(
            error, assertThrows(Exception.class, () -> run(loader, "once")).getCause().getClass());
      }
    }
    System.clearProperty("fail");
    assertFalse("the JVM would never initialise that class again", restart(fresh));
    assertTrue(restart(used));
    assertEquals("made", run(used, "once"));
  }

  @Test
  public void everyInstructionFindsValuesOfItsOwnKinds() {
    List<String> faults = new ArrayList<>();
    code.classNames().forEach(type -> VerifyApp.verify(code.linked(type), faults));
    assertEquals(List.of(), faults);
  }
}
