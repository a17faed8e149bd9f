package lockstep.sim.link;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Replaces framework methods by name. Unlike a shadow, a hook covers every overload on every level.
 * Hooks are registered before the framework starts, with the class named by a string so that it is
 * not loaded yet. A constructor is called {@code __constructor__}.
 */
public final class Hooks {
  private static final Map<String, Map<String, List<Hook>>> HOOKS = new HashMap<>();
  private static final Set<String> LINKED = ConcurrentHashMap.newKeySet();
  private static final Hook NOTHING = call -> null;

  private Hooks() {}

  /** Hooks a method. A later hook runs around an earlier one. */
  public static void on(String className, String method, Hook hook) {
    if (LINKED.contains(className)) {
      throw new IllegalStateException(className + " was loaded before it was hooked");
    }
    HOOKS
        .computeIfAbsent(className, name -> new HashMap<>())
        .computeIfAbsent(method, name -> new ArrayList<>())
        .add(hook);
  }

  /** Makes methods do nothing, and return zero, false or null. */
  public static void skip(String className, String... methods) {
    for (String method : methods) {
      on(className, method, NOTHING);
    }
  }

  /** Makes a method return a constant. */
  public static void answer(String className, String method, Object result) {
    on(className, method, call -> result);
  }

  static Set<String> methodNames(String className) {
    LINKED.add(className);
    return HOOKS.getOrDefault(className, Map.of()).keySet();
  }

  static MethodHandle around(Class<?> owner, String name, boolean isStatic, MethodHandle target)
      throws IllegalAccessException {
    List<Hook> hooks = HOOKS.getOrDefault(owner.getName(), Map.of()).get(name);
    if (hooks == null) {
      return target;
    }
    if (hooks.getLast() == NOTHING) {
      return MethodHandles.empty(target.type());
    }
    MethodType declared = isStatic ? target.type() : target.type().dropParameterTypes(0, 1);
    Hook chain = new Original(target, isStatic);
    for (Hook hook : hooks) {
      chain = hook.around(chain);
    }
    MethodHandle entry =
        Entry.ENTER
            .bindTo(new Entry(new Call.Site(owner, name, declared), chain))
            .asCollector(Object[].class, declared.parameterCount());
    return (isStatic ? entry.bindTo(null) : entry).asType(target.type());
  }

  private record Entry(Call.Site site, Hook chain) {
    static final MethodHandle ENTER = enterHandle();

    private static MethodHandle enterHandle() {
      try {
        return MethodHandles.lookup()
            .findVirtual(
                Entry.class, "enter", methodType(Object.class, Object.class, Object[].class));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("Entry.enter", e);
      }
    }

    Object enter(Object self, Object[] args) throws Throwable {
      Object result = chain.run(new Call(site, self, args, null));
      return Reflect.coerce(result, site.type().returnType());
    }
  }

  /** The hooked method itself. Most hooks never call it, so its handle is made on first use. */
  private static final class Original implements Hook {
    private final MethodHandle target;
    private final boolean isStatic;
    private MethodHandle spread;

    Original(MethodHandle target, boolean isStatic) {
      this.target = target;
      this.isStatic = isStatic;
    }

    @Override
    public Object run(Call call) throws Throwable {
      if (spread == null) {
        MethodHandle full =
            isStatic ? MethodHandles.dropArguments(target, 0, Object.class) : target;
        spread = full.asType(full.type().generic()).asSpreader(Object[].class, call.args().length);
      }
      Object self = call.self();
      return (Object) spread.invokeExact(self, call.args());
    }
  }
}
