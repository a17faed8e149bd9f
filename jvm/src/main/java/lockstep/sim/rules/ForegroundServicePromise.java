package lockstep.sim.rules;

import android.content.ComponentName;
import android.os.Build;
import java.util.HashMap;
import java.util.Map;
import lockstep.sim.link.Call;

/** As in ActiveServices.bringDownServiceLocked and serviceForegroundTimeout. */
final class ForegroundServicePromise extends Rule {
  private static final long OLDER_TIMEOUT_MS = 10_000;
  private static final long TIMEOUT_MS = 30_000;

  private record Promise(int pid, int number) {}

  private final Map<ComponentName, Promise> promised = new HashMap<>();
  private int promises;

  ForegroundServicePromise() {
    super(
        "foreground-service-promise",
        Range.from(26, 26),
        "A service that startForegroundService started, and that stops or lets its time pass before"
            + " it calls startForeground, crashes the app.",
        "Call startForeground at the top of onStartCommand, on every path.");
  }

  @Override
  void enforce() {
    intercept(this::promise, "startService");
    intercept(this::keep, "setServiceForeground");
    app.system.services().onDestroy(service -> crashIfOpen(service, promised.get(service)));
  }

  private Object promise(Call call) throws Throwable {
    Object started = call.proceed();
    if (call.flag("requireForeground")
        && started instanceof ComponentName service
        && !app.system.services().isInForeground(service)) {
      Promise promise = new Promise(app.system.process().pid(), ++promises);
      promised.put(service, promise);
      app.system
          .binders()
          .post(
              Build.VERSION.SDK_INT <= 30 ? OLDER_TIMEOUT_MS : TIMEOUT_MS,
              () -> crashIfOpen(service, promise));
    }
    return started;
  }

  private Object keep(Call call) throws Throwable {
    if (call.number("id") != 0) {
      promised.remove(call.arg(ComponentName.class));
    }
    return call.proceed();
  }

  private void crashIfOpen(ComponentName service, Promise promise) {
    if (promise != null
        && promised.remove(service, promise)
        && promise.pid == app.system.process().pid()) {
      report();
      app.crash(
          "Context.startForegroundService() did not then call Service.startForeground(): "
              + service.flattenToShortString());
    }
  }
}
