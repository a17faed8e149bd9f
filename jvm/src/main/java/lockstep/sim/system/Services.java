package lockstep.sim.system;

import android.app.ActivityManager.RunningServiceInfo;
import android.app.ServiceStartArgs;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.content.pm.ServiceInfo;
import android.os.Binder;
import android.os.Build;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import lockstep.sim.link.Arguments;
import lockstep.sim.link.Call;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.AppProcess;

/**
 * Starts, binds and stops the app's own services. No other app has any, but for {@link
 * FusedLocation}.
 */
public final class Services implements Service {
  /** A connection of the system's own. It gets null when the service has gone. */
  interface Listener {
    void connected(IBinder service);
  }

  private static final class Running {
    final IBinder token = new Binder();
    final ServiceInfo info;
    final List<Binding> bindings = new ArrayList<>();
    boolean created;
    boolean started;
    boolean foreground;
    int lastStart;

    Running(ServiceInfo info) {
      this.info = info;
    }

    ComponentName name() {
      return new ComponentName(info.packageName, info.name);
    }
  }

  /** The connections that share an intent, and so the binder that {@code onBind} returned. */
  private static final class Binding {
    final IBinder token = new Binder();
    final Intent intent;
    final Map<Object, Boolean> keepsAlive = new LinkedHashMap<>();
    boolean requested;
    boolean published;
    IBinder binder;

    Binding(Intent intent) {
      this.intent = intent;
    }
  }

  private final SystemServer system;
  private final Map<String, Running> services = new LinkedHashMap<>();
  private Consumer<ComponentName> onDestroy = name -> {};

  Services(SystemServer system) {
    this.system = system;
  }

  void processEnded() {
    services.clear();
  }

  @Override
  public Object answer(Call call) {
    return switch (call.name()) {
      case "startService" -> start(call.arg(Intent.class), call.arg("resolvedType"));
      case "stopService" ->
          stop(find(call.arg(Intent.class), call.arg("resolvedType")), -1) ? 1 : 0;
      case "stopServiceToken" -> stop(byToken(call.arg(1)), call.<Integer>arg(2));
      case "bindService", "bindIsolatedService", "bindServiceInstance" -> bind(call) ? 1 : 0;
      case "unbindService" -> unbind(call.arg(0));
      case "publishService" -> publish(byToken(call.arg(0)), call.arg(1), call.arg(2));
      case "setServiceForeground" -> setForeground(byToken(call.arg(1)), call.number("id") != 0);
      case "getServices" ->
          services.values().stream().filter(each -> each.created).map(this::describe).toList();
      default -> UNANSWERED;
    };
  }

  private Running find(Intent intent, String type) {
    ServiceInfo info = system.packages().serviceFor(intent, type);
    if (info == null && String.valueOf(intent.getPackage()).equals(PlayServices.PACKAGE)) {
      PlayServices.noteMissed(String.valueOf(intent.getAction()));
    }
    return info == null ? null : services.computeIfAbsent(info.name, name -> new Running(info));
  }

  private Running byToken(IBinder token) {
    return services.values().stream().filter(each -> each.token == token).findFirst().orElse(null);
  }

  ComponentName start(Intent intent, String type) {
    Running service = find(intent, type);
    if (service == null) {
      return null;
    }
    Intent copy = Parcels.copy(intent);
    service.started = true;
    update(service);
    Arguments arguments = Arguments.of("token", service.token).and("startId", ++service.lastStart);
    Object args = Build.VERSION.SDK_INT < 26 ? copy : startArgs(service.lastStart, copy);
    system.client().call("scheduleServiceArgs", arguments.and("args", args));
    return service.name();
  }

  private static Object startArgs(int startId, Intent intent) {
    return new ParceledListSlice<>(List.of(new ServiceStartArgs(false, startId, 0, intent)));
  }

  private boolean stop(Running service, int startId) {
    if (service == null || !service.created || startId >= 0 && startId != service.lastStart) {
      return false;
    }
    service.started = false;
    update(service);
    return true;
  }

  private boolean bind(Call call) {
    boolean creates = (call.number("flags") & Context.BIND_AUTO_CREATE) != 0;
    return bind(
        Parcels.copy(call.arg(Intent.class)),
        call.arg("resolvedType"),
        call.arg("connection"),
        creates);
  }

  boolean bind(Intent intent, String type, Object connection, boolean creates) {
    if (FusedLocation.ACTION.equals(intent.getAction())) {
      IBinder broker = FusedLocation.broker(() -> system.locations().fix("fused"));
      connect(connection, new ComponentName(PlayServices.PACKAGE, FusedLocation.ACTION), broker);
      return true;
    }
    Running service = find(intent, type);
    if (service == null) {
      return false;
    }
    Binding binding =
        service.bindings.stream()
            .filter(each -> each.intent.filterEquals(intent))
            .findFirst()
            .orElse(null);
    if (binding == null) {
      binding = new Binding(intent);
      service.bindings.add(binding);
    }
    binding.keepsAlive.put(connection, creates);
    if (binding.published) {
      connect(connection, service.name(), binding.binder);
    }
    update(service);
    return true;
  }

  boolean unbind(Object connection) {
    for (Running service : List.copyOf(services.values())) {
      for (Binding binding : service.bindings) {
        if (binding.keepsAlive.remove(connection) != null
            && binding.keepsAlive.isEmpty()
            && binding.requested) {
          system.client().call("scheduleUnbindService", about(service, binding));
        }
      }
      update(service);
    }
    return true;
  }

  /** {@code key} is the binding's intent, or from level 37 its token. */
  private Object publish(Running service, Object key, IBinder binder) {
    for (Binding binding : service == null ? List.<Binding>of() : service.bindings) {
      if (key == binding.token
          || key instanceof Intent intent && intent.filterEquals(binding.intent)) {
        binding.published = true;
        binding.binder = binder;
        List.copyOf(binding.keepsAlive.keySet())
            .forEach(each -> connect(each, service.name(), binder));
      }
    }
    return null;
  }

  boolean anyInForeground() {
    return services.values().stream().anyMatch(each -> each.foreground);
  }

  public boolean isInForeground(ComponentName name) {
    return services.get(name.getClassName()) instanceof Running service && service.foreground;
  }

  /** The listener hears of each service that is being destroyed. */
  public void onDestroy(Consumer<ComponentName> listener) {
    onDestroy = listener;
  }

  private Object setForeground(Running service, boolean foreground) {
    system.importance().update();
    if (service != null) {
      service.foreground = foreground;
    }
    return null;
  }

  /** A service lives while it is started, or bound by a connection that keeps it alive. */
  private void update(Running service) {
    boolean needed =
        service.started
            || service.bindings.stream().anyMatch(each -> each.keepsAlive.containsValue(true));
    Arguments arguments = Arguments.of("token", service.token);
    if (needed && !service.created) {
      service.created = true;
      system.client().call("scheduleCreateService", arguments.and("info", service.info));
    } else if (!needed && service.created) {
      system.importance().update();
      onDestroy.accept(service.name());
      services.remove(service.info.name);
      service.bindings.forEach(
          each -> each.keepsAlive.keySet().forEach(it -> connect(it, service.name(), null)));
      system.client().call("scheduleStopService", arguments);
      return;
    }
    for (Binding binding : service.bindings) {
      if (service.created && !binding.requested && !binding.keepsAlive.isEmpty()) {
        binding.requested = true;
        system.client().call("scheduleBindService", about(service, binding));
      }
    }
  }

  private static Arguments about(Running service, Binding binding) {
    return Arguments.of("token", service.token)
        .and("bindToken", binding.token)
        .and("intent", binding.intent);
  }

  private static void connect(Object connection, ComponentName name, IBinder binder) {
    if (connection instanceof Listener listener) {
      listener.connected(binder);
    } else {
      Reflect.callNamed(connection, "connected", Arguments.of("name", name).and("service", binder));
    }
  }

  private RunningServiceInfo describe(Running service) {
    RunningServiceInfo info = new RunningServiceInfo();
    info.service = service.name();
    info.process = service.info.packageName;
    info.pid = system.process().pid();
    info.uid = AppProcess.UID;
    info.started = service.started;
    info.foreground = service.foreground;
    return info;
  }
}
