package lockstep.sim.system;

import android.location.Location;
import android.os.Build;
import android.os.Handler;
import android.os.IInterface;
import android.os.Looper;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import lockstep.sim.link.Call;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.Clock;

/** The location service. The device stands still, and has a fix only if it was given a position. */
final class Locations implements Service {
  private static final List<String> PROVIDERS = List.of("passive", "network", "fused", "gps");
  private static final float ACCURACY_METRES = 100;

  private final SeededEnvironment environment;
  private final Permissions permissions;

  Locations(SeededEnvironment environment, Permissions permissions) {
    this.environment = environment;
    this.permissions = permissions;
  }

  @Override
  public Object answer(Call call) {
    return switch (call.name()) {
      case "getAllProviders", "getProviders" -> new ArrayList<>(PROVIDERS);
      case "getBestProvider" -> "gps";
      case "isLocationEnabledForUser" -> true;
      case "hasProvider", "isProviderEnabled", "isProviderEnabledForUser" ->
          PROVIDERS.contains(call.arg(String.class));
      case "getLastLocation" -> fix(call);
      case "requestLocationUpdates", "registerLocationListener" -> {
        tell(call, "onLocationChanged");
        yield null;
      }
      case "getCurrentLocation" -> {
        tell(call, "onLocation");
        yield call.returnType() == boolean.class ? true : null;
      }
      default -> UNANSWERED;
    };
  }

  private void tell(Call call, String method) {
    Location fix = fix(call);
    IInterface listener = call.arg(IInterface.class);
    if (fix == null || listener == null) {
      return;
    }
    boolean takesList = method.equals("onLocationChanged") && Build.VERSION.SDK_INT >= 31;
    Object[] args = takesList ? new Object[] {List.of(fix), null} : new Object[] {fix};
    new Handler(Looper.getMainLooper()).post(() -> Reflect.call(listener, method, args));
  }

  private Location fix(Call call) {
    // Before level 31 the request names the provider.
    Object first = call.args()[0];
    String provider =
        first == null || first instanceof String
            ? (String) first
            : Reflect.<String>call(first, "getProvider");
    return fix(Objects.requireNonNullElse(provider, "fused"));
  }

  Location fix(String provider) {
    if (!permissions.isGranted("android.permission.ACCESS_FINE_LOCATION")
        && !permissions.isGranted("android.permission.ACCESS_COARSE_LOCATION")) {
      throw new SecurityException(
          "Reading the location requires ACCESS_COARSE_LOCATION or ACCESS_FINE_LOCATION");
    }
    List<JsonObject> given = environment.of("position");
    if (given.isEmpty()) {
      return null;
    }
    Location fix = new Location(provider);
    fix.setLatitude(given.getFirst().get("latitude").getAsDouble());
    fix.setLongitude(given.getFirst().get("longitude").getAsDouble());
    fix.setAccuracy(ACCURACY_METRES);
    fix.setTime(Clock.date());
    fix.setElapsedRealtimeNanos(Clock.uptime() * Clock.NANOS_PER_MS);
    return fix;
  }
}
