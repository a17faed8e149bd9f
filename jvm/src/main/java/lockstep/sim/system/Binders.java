package lockstep.sim.system;

import android.content.Intent;
import android.os.Binder;
import android.os.Bundle;
import android.os.Handler;
import android.os.IBinder;
import android.os.IInterface;
import android.os.Looper;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import lockstep.sim.link.Call;
import lockstep.sim.link.Channel;
import lockstep.sim.link.Hook;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.Limits;

/**
 * The service manager. Nearly every system service exists; a call that no {@link Service} answers
 * gets an empty result. The model's state is guarded by this object's lock.
 */
public final class Binders {
  private static final boolean TRACE = Boolean.getBoolean("lockstep.trace");
  private static final Object[] NO_ARGS = {};

  /** Optional services, whose clients would wait for a reply and do without them gracefully. */
  private static final List<String> ABSENT = List.of("autofill", "content_capture", "translation");

  private final Map<String, List<Service>> services = new ConcurrentHashMap<>();
  private final Map<String, Hook> interceptors = new HashMap<>();
  private final Map<Class<?>, IInterface> proxies = new ConcurrentHashMap<>();

  Binders() {
    for (String method : List.of("getService", "checkService", "waitForService")) {
      Hooks.on(
          "android.os.ServiceManager",
          method,
          call -> ABSENT.contains(call.<String>arg(0)) ? null : new AnyService(this::proxy));
    }
    // Level 30 calls this for a field with text that comes into view, without asking whether
    // there is such a service.
    Hooks.skip("android.view.autofill.AutofillManager", "startAutofillIfNeededLocked");
    Hooks.skip("android.os.ServiceManager", "isDeclared", "waitForDeclaredService", "addService");
  }

  /** Adds a service behind the interfaces with these simple names. */
  public void serve(Service service, String... interfaces) {
    for (String name : interfaces) {
      services.computeIfAbsent(name, key -> new ArrayList<>()).add(service);
    }
  }

  /**
   * Runs a hook around every system call with one of these names, on whichever interface. It may
   * refuse by throwing, or change what {@link Call#proceed} returns.
   */
  public void intercept(Hook hook, String... methods) {
    for (String method : methods) {
      interceptors.merge(
          method,
          hook,
          (inner, outer) ->
              call -> outer.around(inner.around(ignored -> call.proceed())).run(call));
    }
  }

  /** Runs system work on the main thread, after everything that the app has been sent so far. */
  public void post(long delayMs, Runnable work) {
    new Handler(Looper.getMainLooper())
        .postDelayed(
            () -> {
              synchronized (this) {
                work.run();
              }
            },
            delayMs);
  }

  IInterface proxy(Class<?> type) {
    IInterface proxy = proxies.get(type);
    if (proxy == null) {
      proxy =
          newProxy(type, services.computeIfAbsent(type.getSimpleName(), name -> new ArrayList<>()));
      proxies.put(type, proxy);
    }
    return proxy;
  }

  private IInterface newProxy(Class<?> type, List<Service> answering) {
    return (IInterface)
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, new Stub(type, answering));
  }

  /** A binder of the system's whose calls go to this service alone. */
  IBinder binderOf(Service service) {
    return new AnyService(type -> newProxy(type, List.of(service)));
  }

  /** The caller says which interface it expects, so one kind of binder serves every name. */
  private static final class AnyService extends Binder {
    private final Function<Class<?>, IInterface> proxyOf;

    AnyService(Function<Class<?>, IInterface> proxyOf) {
      this.proxyOf = proxyOf;
    }

    @Override
    public IInterface queryLocalInterface(String descriptor) {
      String name =
          descriptor.equals("IMountService") ? "android.os.storage.IMountService" : descriptor;
      try {
        return proxyOf.apply(Class.forName(name, false, Binders.class.getClassLoader()));
      } catch (ClassNotFoundException renamedInTheJar) {
        return null;
      }
    }
  }

  private final class Stub implements InvocationHandler {
    private final Class<?> type;
    private final List<Service> answering;
    private final IBinder binder = new AnyService(Binders.this::proxy);
    private final Map<Method, Call.Site> sites = new ConcurrentHashMap<>();

    Stub(Class<?> type, List<Service> answering) {
      this.type = type;
      this.answering = answering;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
      if (method.getDeclaringClass() != type) {
        return switch (method.getName()) {
          case "asBinder" -> binder;
          case "equals" -> proxy == args[0];
          case "hashCode" -> type.hashCode();
          default -> type.getName();
        };
      }
      Call.Site site = sites.computeIfAbsent(method, this::siteOf);
      Call call = new Call(site, proxy, args == null ? NO_ARGS : args, this::dispatch);
      // A tile's host has such a method too, with no intent for a rule to judge.
      boolean isNamesake = call.name().equals("startActivity") && call.arg(Intent.class) == null;
      Hook interceptor = isNamesake ? null : interceptors.get(method.getName());
      Object result;
      synchronized (Binders.this) {
        result = interceptor == null ? dispatch(call) : interceptor.run(call);
      }
      if (result instanceof List<?> list && method.getReturnType() != List.class) {
        return Reflect.create(method.getReturnType(), list);
      }
      return Reflect.coerce(result, method.getReturnType());
    }

    private Call.Site siteOf(Method method) {
      MethodType signature =
          MethodType.methodType(method.getReturnType(), method.getParameterTypes());
      return new Call.Site(type, method.getName(), signature);
    }

    private Object dispatch(Call call) throws Throwable {
      for (Service service : answering) {
        Object result = service.answer(call);
        if (result != Service.UNANSWERED) {
          return result;
        }
      }
      if (TRACE) {
        Channel.DIAGNOSTICS.println("unanswered: " + type.getSimpleName() + "." + call.name());
      }
      Object empty = empty(call.returnType());
      // Most methods that return a text or a name may return null on a phone too.
      if (empty == null && !call.returnType().isPrimitive() && call.returnType() != String.class) {
        Limits.unanswered(type.getSimpleName().substring(1) + "." + call.name());
      }
      return empty;
    }

    private Object empty(Class<?> result) {
      if (result == List.class || result.getSimpleName().equals("ParceledListSlice")) {
        return new ArrayList<>();
      }
      if (result.getSimpleName().endsWith("SafeList")) {
        return Reflect.call(result, "create", new ArrayList<>());
      }
      if (result.isArray()) {
        return Array.newInstance(result.getComponentType(), 0);
      }
      if (result.isInterface() && IInterface.class.isAssignableFrom(result)) {
        return proxy(result);
      }
      return result == Map.class ? new HashMap<>() : result == Bundle.class ? new Bundle() : null;
    }
  }
}
