package lockstep.sim.rules;

import android.app.ActivityThread;
import android.app.ForegroundServiceTypePolicy;
import android.app.InvalidForegroundServiceTypeException;
import android.app.MissingForegroundServiceTypeException;
import android.content.ComponentName;
import android.content.Context;
import android.content.PermissionChecker;
import android.content.pm.ServiceInfo;
import android.os.Build;
import lockstep.sim.link.Call;
import lockstep.sim.process.AppProcess;
import lockstep.sim.system.Service;

/**
 * As in ActiveServices. A type must be declared on any level that has types; the framework's own
 * policy then says, from level and target 34, whether there must be one and what it needs.
 */
final class ForegroundServiceType extends Rule {
  private static final int HAS_POLICY = 34;

  ForegroundServiceType() {
    super(
        "foreground-service-type",
        Range.from(29, ANY_TARGET),
        "startForeground throws if its type is not in the manifest or, from level and target 34, if"
            + " the service has no type or lacks that type's permissions.",
        "Set android:foregroundServiceType, and declare and obtain the permissions that the type"
            + " needs.");
  }

  @Override
  void enforce() {
    intercept(this::check, "setServiceForeground");
    app.system.binders().serve(this::checkPermission, "IPermissionChecker");
  }

  /** The policy asks about each permission in this way. */
  private Object checkPermission(Call call) {
    if (!call.name().equals("checkPermission")) {
      return Service.UNANSWERED;
    }
    return app.system.permissions().isGranted(call.arg(0))
        ? PermissionChecker.PERMISSION_GRANTED
        : PermissionChecker.PERMISSION_HARD_DENIED;
  }

  private Object check(Call call) throws Throwable {
    if (call.number("id") == 0) {
      return call.proceed();
    }
    int declared = app.foregroundTypes(call.arg(ComponentName.class));
    int asked = call.number("foregroundServiceType");
    boolean fromManifest = asked == ServiceInfo.FOREGROUND_SERVICE_TYPE_MANIFEST;
    int types = fromManifest ? declared : asked;
    if ((types & declared) != types) {
      throw refuse(
          new IllegalArgumentException(
              "foregroundServiceType 0x%08X is not a subset of foregroundServiceType attribute 0x%08X in service element of manifest file"
                  .formatted(types, declared)));
    }
    if (Math.min(Build.VERSION.SDK_INT, app.target) >= HAS_POLICY) {
      do {
        checkPolicy(Integer.lowestOneBit(types), fromManifest);
        types -= Integer.lowestOneBit(types);
      } while (types != 0);
    }
    return call.proceed();
  }

  private void checkPolicy(int type, boolean fromManifest) {
    ForegroundServiceTypePolicy policy = ForegroundServiceTypePolicy.getDefaultPolicy();
    var needs = policy.getForegroundServiceTypePolicyInfo(type, type);
    Context context = ActivityThread.currentApplication().getBaseContext();
    int verdict =
        policy.checkForegroundServiceTypePolicy(
            context,
            app.name,
            AppProcess.UID,
            app.system.process().pid(),
            /* allowWhileInUse= */ true,
            needs);
    String caller = " callerApp=" + app.name + " targetSDK=" + app.target;
    String start =
        "Starting FGS with type " + ServiceInfo.foregroundServiceTypeToLabel(type) + caller;
    if (verdict == ForegroundServiceTypePolicy.FGS_TYPE_POLICY_CHECK_DISABLED) {
      throw refuse(
          type == 0 && fromManifest
              ? new MissingForegroundServiceTypeException("Starting FGS without a type " + caller)
              : new InvalidForegroundServiceTypeException(start + " has been prohibited"));
    }
    if (verdict == ForegroundServiceTypePolicy.FGS_TYPE_POLICY_CHECK_PERMISSION_DENIED_ENFORCED) {
      throw refuse(
          new SecurityException(start + " requires permissions: " + needs.toPermissionString()));
    }
  }
}
