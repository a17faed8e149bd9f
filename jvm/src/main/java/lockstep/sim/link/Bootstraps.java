package lockstep.sim.link;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.Consumer;
import org.robolectric.internal.bytecode.Interceptor;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.RobolectricInternals;
import org.robolectric.internal.bytecode.ShadowMap;
import org.robolectric.internal.bytecode.ShadowWrangler;
import org.robolectric.internal.bytecode.ShadowedObject;
import org.robolectric.sandbox.ShadowMatcher;

/**
 * Binds the call sites that {@link StaticLinker} leaves. Robolectric's own bootstraps allow for
 * shadows that change between tests; ours never change, so each site is a constant.
 */
public final class Bootstraps {
  private static final String STATIC_INITIALIZER = "__staticInitializer__";

  private static ShadowWrangler wrangler;
  private static Interceptors interceptors;

  private static Consumer<String> onNull;

  private Bootstraps() {}

  /** {@code onNull} hears of each native method that returns null for want of a stand-in. */
  public static void install(
      FrameworkLoader loader, ShadowMatcher level, Interceptors jdkCalls, Consumer<String> onNull) {
    Bootstraps.onNull = onNull;
    interceptors = jdkCalls;
    ShadowMap shadows = ShadowMap.createFromShadowProviders(List.of(loader.shadows()));
    wrangler =
        new ShadowWrangler(shadows, level, jdkCalls, List.of()) {
          @Override
          public void classInitializing(Class<?> type) {
            if (pickShadowMethod(type, STATIC_INITIALIZER, new Class<?>[0]) != null) {
              super.classInitializing(type);
            } else {
              initialize(type);
            }
            ProcessStatics.remember(type);
          }
        };
    Reflect.set(RobolectricInternals.class, "classHandler", wrangler);
    Reflect.set(RobolectricInternals.class, "classLoader", loader);
  }

  /** Runs a class's own static initializer. Reflection would load every type that it mentions. */
  static void initialize(Class<?> type) {
    try {
      MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .findStatic(type, STATIC_INITIALIZER, methodType(void.class))
          .invokeExact();
    } catch (Throwable thrown) {
      throw Reflect.rethrow(thrown);
    }
  }

  public static CallSite bootstrapInit(MethodHandles.Lookup caller, String name, MethodType type) {
    return new ConstantCallSite(wrangler.getShadowCreator(caller.lookupClass()).asType(type));
  }

  public static CallSite bootstrap(
      MethodHandles.Lookup caller, String name, MethodType type, MethodHandle own, int isNative)
      throws ReflectiveOperationException {
    Class<?> owner = caller.lookupClass();
    MethodHandle target = wrangler.findShadowMethodHandle(owner, name, type, false, isNative != 0);
    if (target == null) {
      target = unshadowed(owner, name, own, isNative);
    } else if (target.type().parameterType(0) != owner) {
      MethodHandle shadowOf =
          MethodHandles.lookup()
              .findVirtual(ShadowedObject.class, "$$robo$getData", methodType(Object.class))
              .asType(methodType(target.type().parameterType(0), owner));
      target = MethodHandles.filterArguments(target, 0, shadowOf);
    }
    return new ConstantCallSite(Hooks.around(owner, name, false, target.asType(type)));
  }

  public static CallSite bootstrapStatic(
      MethodHandles.Lookup caller, String name, MethodType type, MethodHandle own, int isNative)
      throws ReflectiveOperationException {
    Class<?> owner = caller.lookupClass();
    MethodHandle shadow = wrangler.findShadowMethodHandle(owner, name, type, true, isNative != 0);
    MethodHandle target =
        shadow == null ? unshadowed(owner, name, own, isNative) : shadow.asType(type);
    return new ConstantCallSite(Hooks.around(owner, name, true, target));
  }

  private static MethodHandle unshadowed(
      Class<?> owner, String name, MethodHandle own, int isNative)
      throws ReflectiveOperationException {
    if (isNative == 0 || own.type().returnType().isPrimitive()) {
      return own;
    }
    MethodHandle tell =
        MethodHandles.lookup()
            .findVirtual(Consumer.class, "accept", methodType(void.class, Object.class));
    return MethodHandles.foldArguments(
        own, MethodHandles.insertArguments(tell, 0, onNull, owner.getSimpleName() + "." + name));
  }

  /** Binds the framework's calls to methods that Android's {@code java.*} has and a JDK lacks. */
  public static CallSite bootstrapIntrinsic(
      MethodHandles.Lookup caller, String name, MethodType type, String callee)
      throws ReflectiveOperationException {
    Interceptor interceptor = interceptors.findInterceptor(callee, name);
    MethodHandle target =
        interceptor == null
            ? MethodHandles.empty(type)
            : interceptor.getMethodHandle(name, type).asType(type);
    return new ConstantCallSite(
        callee.equals("java.lang.System")
            ? Hooks.around(System.class, name, true, target)
            : target);
  }
}
