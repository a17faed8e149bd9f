package lockstep.sim.link;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reaches members that are private, or that only some levels have. A {@code Class} as the target
 * means a static member. What the member throws is thrown unwrapped.
 */
public final class Reflect {
  private static final ClassValue<Map<String, Optional<Field>>> FIELDS = perClass();
  private static final ClassValue<Map<String, Method>> METHODS = perClass();

  private Reflect() {}

  private static <V> ClassValue<Map<String, V>> perClass() {
    return new ClassValue<>() {
      @Override
      protected Map<String, V> computeValue(Class<?> type) {
        return new ConcurrentHashMap<>();
      }
    };
  }

  public static boolean has(Object target, String field) {
    return field(target, field).isPresent();
  }

  public static <T> T get(Object target, String field) {
    return get(classOf(target), target, field);
  }

  /** Reads a field of {@code owner}, without a look at the subclass that the app may have made. */
  @SuppressWarnings("unchecked")
  public static <T> T get(Class<?> owner, Object target, String field) {
    try {
      return (T) field(owner, field).orElseThrow(() -> missing(owner, field)).get(target);
    } catch (IllegalAccessException e) {
      throw rethrow(e);
    }
  }

  public static void set(Object target, String field, Object value) {
    set(classOf(target), target, field, value);
  }

  public static void set(Class<?> owner, Object target, String field, Object value) {
    try {
      field(owner, field).orElseThrow(() -> missing(owner, field)).set(target, value);
    } catch (IllegalAccessException e) {
      throw rethrow(e);
    }
  }

  /** Calls the overload that these arguments fit. */
  @SuppressWarnings("unchecked")
  public static <T> T call(Object target, String name, Object... args) {
    Map<String, Method> known = METHODS.get(classOf(target));
    Method method = known.get(name);
    if (method == null || !fits(method, args)) {
      method = null;
      for (Class<?> c = classOf(target); c != null && method == null; c = c.getSuperclass()) {
        for (Method candidate : c.getDeclaredMethods()) {
          if (candidate.getName().equals(name) && fits(candidate, args)) {
            method = candidate;
          }
        }
      }
      if (method == null) {
        throw missing(target, name);
      }
      known.put(name, method);
    }
    return (T) invoke(method, target, args);
  }

  /** Calls the constructor that these arguments fit. */
  public static <T> T create(Class<T> type, Object... args) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (fits(constructor, args)) {
        return type.cast(invoke(constructor, null, args));
      }
    }
    throw missing(type, "<init>");
  }

  /**
   * Calls the overload with the most parameters, each given the argument of its name or else zero,
   * false or null. One call thus serves every level's version of a method.
   */
  @SuppressWarnings("unchecked")
  public static <T> T callNamed(Object target, String name, Arguments arguments) {
    Method method = longest(classOf(target), name);
    if (method == null) {
      throw missing(target, name);
    }
    return (T) invoke(method, target, arrange(method, name, method.getReturnType(), arguments));
  }

  /** Like {@link #callNamed}, for a class's {@code obtain} if it has one, or its constructor. */
  public static <T> T createNamed(Class<T> type, Arguments arguments) {
    if (longest(type, "obtain") != null) {
      return callNamed(type, "obtain", arguments);
    }
    Constructor<?> longest = null;
    for (Constructor<?> candidate : type.getDeclaredConstructors()) {
      if (!Modifier.isPrivate(candidate.getModifiers())
          && !candidate.isSynthetic()
          && (longest == null || candidate.getParameterCount() > longest.getParameterCount())) {
        longest = candidate;
      }
    }
    Object[] args = arrange(longest, "__constructor__", void.class, arguments);
    return type.cast(invoke(longest, null, args));
  }

  private static Method longest(Class<?> type, String name) {
    return METHODS
        .get(type)
        .computeIfAbsent(
            name + "*",
            key -> {
              Method longest = null;
              for (Method candidate : type.getDeclaredMethods()) {
                if (candidate.getName().equals(name)
                    && (longest == null
                        || candidate.getParameterCount() > longest.getParameterCount())) {
                  longest = candidate;
                }
              }
              return longest;
            });
  }

  private static Object[] arrange(
      Executable member, String name, Class<?> result, Arguments arguments) {
    Class<?>[] types = member.getParameterTypes();
    List<String> names =
        ParameterNames.of(member.getDeclaringClass(), name, MethodType.methodType(result, types));
    Object[] args = new Object[types.length];
    for (int i = 0; i < args.length; i++) {
      args[i] = coerce(arguments.get(names.get(i)), types[i]);
    }
    return args;
  }

  /** Fits a value to a primitive type: null becomes zero or false, and an int a long. */
  public static Object coerce(Object value, Class<?> type) {
    if (!type.isPrimitive() || type == void.class) {
      return value;
    }
    if (value == null) {
      return Array.get(Array.newInstance(type, 1), 0);
    }
    return type == long.class && value instanceof Integer narrow ? (Object) (long) narrow : value;
  }

  /** Throws anything, checked or not. Declared to return so that callers can write "throw". */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }

  private static Object invoke(Executable member, Object target, Object[] args) {
    try {
      member.setAccessible(true);
      return member instanceof Method method
          ? method.invoke(target, args)
          : ((Constructor<?>) member).newInstance(args);
    } catch (InvocationTargetException e) {
      throw rethrow(e.getCause());
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw new LinkageError("cannot call " + member, e);
    }
  }

  private static boolean fits(Executable member, Object[] args) {
    if (member.getParameterCount() != args.length) {
      return false;
    }
    Class<?>[] types = member.getParameterTypes();
    for (int i = 0; i < args.length; i++) {
      Class<?> boxed = MethodType.methodType(types[i]).wrap().returnType();
      if (args[i] == null ? types[i].isPrimitive() : !boxed.isInstance(args[i])) {
        return false;
      }
    }
    return true;
  }

  private static Optional<Field> field(Object target, String name) {
    Class<?> type = classOf(target);
    Map<String, Optional<Field>> known = FIELDS.get(type);
    Optional<Field> field = known.get(name);
    if (field == null) {
      field = Optional.empty();
      for (Class<?> c = type; c != null && field.isEmpty(); c = c.getSuperclass()) {
        for (Field candidate : c.getDeclaredFields()) {
          if (candidate.getName().equals(name)) {
            candidate.setAccessible(true);
            field = Optional.of(candidate);
          }
        }
      }
      known.put(name, field);
    }
    return field;
  }

  private static Class<?> classOf(Object target) {
    return target instanceof Class<?> type ? type : target.getClass();
  }

  private static LinkageError missing(Object target, String member) {
    return new LinkageError(classOf(target).getName() + " has no " + member + " on this level");
  }
}
