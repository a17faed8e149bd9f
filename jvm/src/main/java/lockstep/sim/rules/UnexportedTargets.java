package lockstep.sim.rules;

import android.app.ActivityManager;
import android.content.Intent;
import android.content.pm.ResolveInfo;
import java.util.List;
import lockstep.sim.link.Call;

/** As in ActivityTaskSupervisor.resolveIntent, which leaves out what is not exported. */
final class UnexportedTargets extends Rule {

  UnexportedTargets() {
    super(
        "unexported-targets",
        Range.from(34, 34),
        "An intent that names no package or component does not reach the app's own unexported"
            + " activity, so starting it throws ActivityNotFoundException.",
        "Give the intent the app's package.");
  }

  @Override
  void enforce() {
    intercept(this::check, "startActivity");
  }

  private Object check(Call call) throws Throwable {
    Intent intent = call.arg(Intent.class);
    if (intent.getComponent() == null
        && intent.getPackage() == null
        && intent.getSelector() == null) {
      List<ResolveInfo> found =
          app.system.packages().activitiesFor(intent, call.arg("resolvedType"));
      if (!found.isEmpty() && found.stream().noneMatch(each -> each.activityInfo.exported)) {
        report();
        return ActivityManager.START_INTENT_NOT_RESOLVED;
      }
    }
    return call.proceed();
  }
}
