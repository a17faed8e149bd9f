package lockstep.sim.rules;

import android.Manifest;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.PackageInfo;
import android.content.pm.PackageItemInfo;
import android.content.pm.ResolveInfo;
import android.net.Uri;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import lockstep.sim.link.Call;
import lockstep.sim.link.Reflect;
import lockstep.sim.system.InstalledPackage;

/**
 * As in AppsFilterUtils. Starting an activity needs no visibility, so only queries are filtered.
 */
final class PackageVisibility extends Rule {
  /**
   * Core system packages are visible to every app. So is the Play Store, which the client of Play
   * services looks up with no {@code <queries>}.
   */
  private static final Pattern FORCE_QUERYABLE =
      Pattern.compile(
          "android|com\\.android\\.(settings|permissioncontroller|vending|providers\\..*)");

  private static final String CUSTOM_TABS = "android.support.customtabs.action.CustomTabsService";
  private static final String ANY = "*";

  private final Set<String> hidden = new HashSet<>();
  private final List<String> visible = new ArrayList<>();

  PackageVisibility() {
    super(
        "package-visibility",
        Range.from(30, 30),
        "Other apps are left out of the package manager's answers, so resolveActivity gives null.",
        "Declare the intent or package in <queries>, or just start the activity and catch"
            + " ActivityNotFoundException.");
  }

  @Override
  void enforce() {
    if (app.declares(Manifest.permission.QUERY_ALL_PACKAGES)) {
      return;
    }
    for (InstalledPackage other : app.system.packages().installed()) {
      boolean seen =
          other == app.installed
              || FORCE_QUERYABLE.matcher(other.name()).matches()
              || app.manifest().children("queries").anyMatch(queries -> names(queries, other));
      (seen ? visible : hidden).add(other.name());
    }
    intercept(
        this::filter,
        "getPackageInfo",
        "getApplicationInfo",
        "getActivityInfo",
        "getInstalledPackages",
        "getLauncherActivities",
        "getInstalledApplications",
        "queryIntentActivities",
        "queryIntentActivityOptions");
    intercept(this::resolve, "resolveIntent");
  }

  private static boolean names(ManifestElement queries, InstalledPackage other) {
    return queries.values("package", android.R.attr.name).contains(other.name())
        || queries
            .children("intent")
            .anyMatch(
                query ->
                    other.activities.stream()
                        .flatMap(activity -> activity.filters().stream())
                        .anyMatch(filter -> matches(query, filter)));
  }

  private static boolean matches(ManifestElement query, IntentFilter filter) {
    String action = first(query.values("action", android.R.attr.name));
    // A stand-in lists few of the filters that a real app has: all have an icon, and a browser has
    // tabs.
    if (Intent.ACTION_MAIN.equals(action)
        || CUSTOM_TABS.equals(action) && filter.hasDataScheme("https")) {
      return true;
    }
    String type = first(query.values("data", android.R.attr.mimeType));
    String scheme = first(query.values("data", android.R.attr.scheme));
    if (type != null && scheme == null) {
      scheme = "content";
    }
    Uri data =
        scheme == null ? null : new Uri.Builder().scheme(scheme).authority(ANY).path("/*").build();
    Set<String> categories = new HashSet<>(query.values("category", android.R.attr.name));
    return filter.match(
            action,
            type == null || type.contains("/") ? type : type + "/*",
            scheme,
            data,
            categories,
            "",
            /* supportWildcards= */ true,
            null)
        >= 0;
  }

  private static String first(List<String> values) {
    return values.isEmpty() ? null : values.getFirst();
  }

  private Object filter(Call call) throws Throwable {
    Object answer = call.proceed();
    List<?> all = answer instanceof List<?> list ? list : Collections.singletonList(answer);
    List<?> kept = all.stream().filter(item -> !isHidden(item)).toList();
    if (kept.size() == all.size()) {
      return answer;
    }
    report();
    return answer instanceof List ? kept : null;
  }

  /** When the best match is hidden, the answer is the best of those that are not. */
  private Object resolve(Call call) throws Throwable {
    Object best = call.proceed();
    if (!isHidden(best)) {
      return best;
    }
    Intent asked = call.arg(0);
    if (asked.getPackage() == null && asked.getComponent() == null && asked.getSelector() == null) {
      for (String name : visible) {
        call.args()[0] = new Intent(asked).setPackage(name);
        if (call.proceed() instanceof ResolveInfo other) {
          return other;
        }
      }
    }
    report();
    return null;
  }

  private boolean isHidden(Object item) {
    return switch (item) {
      case ResolveInfo resolved -> isHidden(resolved.activityInfo);
      case PackageInfo info -> hidden.contains(info.packageName);
      case PackageItemInfo info -> hidden.contains(info.packageName);
      case null -> false;
      default ->
          // Its class came with level 31.
          item.getClass().getSimpleName().equals("LauncherActivityInfoInternal")
              && isHidden(Reflect.call(item, "getActivityInfo"));
    };
  }
}
