package lockstep.sim.system;

import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.IncrementalStatesInfo;
import android.content.pm.LauncherActivityInfoInternal;
import android.content.pm.ResolveInfo;
import android.os.Build;
import android.os.Process;
import java.util.List;
import java.util.Optional;
import lockstep.sim.link.Arguments;
import lockstep.sim.link.Call;
import lockstep.sim.link.Reflect;

/** Tells a home screen, or any app that lists others, which apps have an icon, and starts them. */
record AppIcons(Packages packages, Activities activities) implements Service {
  @Override
  public Object answer(Call call) {
    ComponentName component = call.arg(ComponentName.class);
    return switch (call.name()) {
      case "getLauncherActivities" -> icons(named(call)).stream().map(AppIcons::describe).toList();
      case "resolveActivity" -> icon(component).map(icon -> icon.activityInfo).orElse(null);
      case "resolveLauncherActivityInternal" ->
          icon(component).map(AppIcons::describe).orElse(null);
      case "isPackageEnabled" -> !icons(named(call)).isEmpty();
      case "isActivityEnabled" -> icon(component).isPresent();
      case "getUserProfiles" -> List.of(Process.myUserHandle());
      case "getApplicationInfo" ->
          icons(call.arg(1)).stream()
              .map(icon -> icon.activityInfo.applicationInfo)
              .findFirst()
              .orElse(null);
      case "startActivityAsUser" -> launch(component);
      default -> UNANSWERED;
    };
  }

  private Object launch(ComponentName component) {
    if (icon(component).isEmpty()) {
      throw new SecurityException(
          "Attempt to launch activity without category Intent.CATEGORY_LAUNCHER " + component);
    }
    activities.startFromOutside(Intent.makeMainActivity(component));
    return null;
  }

  /** The package comes last but for the user. */
  private static String named(Call call) {
    return call.arg(call.args().length - 2);
  }

  private List<ResolveInfo> icons(String packageName) {
    Intent main = new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_LAUNCHER);
    return packages.query(main.setPackage(packageName), null, 0, each -> each.activities);
  }

  private Optional<ResolveInfo> icon(ComponentName component) {
    return icons(component.getPackageName()).stream()
        .filter(icon -> icon.activityInfo.name.equals(component.getClassName()))
        .findFirst();
  }

  private static Object describe(ResolveInfo icon) {
    if (Build.VERSION.SDK_INT < 31) {
      return icon;
    }
    Object loaded = Reflect.createNamed(IncrementalStatesInfo.class, Arguments.of("progress", 1f));
    return Reflect.createNamed(
        LauncherActivityInfoInternal.class,
        Arguments.of("info", icon.activityInfo)
            .and("incrementalStatesInfo", loaded)
            .and("user", Process.myUserHandle()));
  }
}
