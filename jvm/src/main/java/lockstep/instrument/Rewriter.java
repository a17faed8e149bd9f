package lockstep.instrument;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jf.dexlib2.dexbacked.DexBackedDexFile;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.Method;
import org.jf.dexlib2.iface.MethodImplementation;
import org.jf.dexlib2.rewriter.DexRewriter;
import org.jf.dexlib2.rewriter.MethodRewriter;
import org.jf.dexlib2.rewriter.RewriterModule;
import org.jf.dexlib2.rewriter.Rewriters;
import org.jf.dexlib2.writer.io.MemoryDataStore;
import org.jf.dexlib2.writer.pool.DexPool;

/** Puts probes into DEX files. */
final class Rewriter {
  /** Methods in scope that lack some or all of their probes. */
  final List<String> skipped = new ArrayList<>();

  int classesInScope;

  private final Scope scope;
  private final List<Probe> probes;

  Rewriter(Scope scope, List<Probe> probes) {
    this.scope = scope;
    this.probes = probes;
  }

  /**
   * The file with its probes: none if it needs none, and two if they push it past the format's
   * 65,536 references.
   */
  List<byte[]> rewrite(DexBackedDexFile dex) throws IOException {
    var classes = new ArrayList<ClassDef>();
    boolean changed = false;
    for (ClassDef original : dex.getClasses()) {
      Map<Method, MethodImplementation> probed = probe(original);
      changed |= !probed.isEmpty();
      classes.add(probed.isEmpty() ? original : withCode(original, probed));
    }
    if (!changed) {
      return List.of();
    }
    var files = new ArrayList<byte[]>();
    var pool = new DexPool(dex.getOpcodes());
    for (ClassDef def : classes) {
      pool.mark();
      pool.internClass(def);
      if (pool.hasOverflowed()) {
        pool.reset();
        files.add(bytes(pool));
        pool = new DexPool(dex.getOpcodes());
        pool.internClass(def);
      }
    }
    files.add(bytes(pool));
    return files;
  }

  private Map<Method, MethodImplementation> probe(ClassDef owner) {
    String name = Classes.name(owner.getType());
    var probed = new HashMap<Method, MethodImplementation>();
    if (!scope.contains(name)) {
      return probed;
    }
    classesInScope++;
    for (Method method : owner.getMethods()) {
      if (method.getImplementation() == null) {
        continue;
      }
      var edits = new Edits(method);
      boolean editable = Edits.canEdit(method.getImplementation());
      if (editable) {
        probes.forEach(probe -> probe.plan(owner, method, edits));
      }
      if (!editable || !edits.fits()) {
        skipped.add(name + "." + method.getName());
      }
      if (!edits.isEmpty()) {
        probed.put(method, edits.apply());
      }
    }
    return probed;
  }

  private static ClassDef withCode(ClassDef original, Map<Method, MethodImplementation> probed) {
    var module =
        new RewriterModule() {
          @Override
          public MethodRewriter getMethodRewriter(Rewriters all) {
            return new MethodRewriter(all) {
              @Override
              public Method rewrite(Method source) {
                return new RewrittenMethod(source) {
                  @Override
                  public MethodImplementation getImplementation() {
                    return probed.getOrDefault(source, source.getImplementation());
                  }
                };
              }
            };
          }
        };
    return new DexRewriter(module).getClassDefRewriter().rewrite(original);
  }

  private static byte[] bytes(DexPool pool) throws IOException {
    var store = new MemoryDataStore();
    pool.writeTo(store);
    return store.getData();
  }
}
