package lockstep.sim.rules;

import android.content.pm.ApplicationInfo;
import android.hardware.Sensor;
import android.hardware.SensorManager;
import java.util.Set;
import lockstep.sim.link.Call;

/** As in SystemSensorManager.enableSensor. A build that is not debuggable is only slowed down. */
final class SensorRate extends Rule {
  private static final int SHORTEST_PERIOD_US = 5000;
  private static final Set<Integer> CAPPED =
      Set.of(Sensor.TYPE_ACCELEROMETER, Sensor.TYPE_GYROSCOPE, Sensor.TYPE_MAGNETIC_FIELD);

  SensorRate() {
    super(
        "sensor-rate",
        Range.from(31, 31),
        "Reading a motion sensor over 200 times a second throws SecurityException in a debuggable"
            + " build.",
        "Use SENSOR_DELAY_GAME, or declare HIGH_SAMPLING_RATE_SENSORS.");
  }

  @Override
  void hook() {
    on("android.hardware.SensorManager", "registerListener", this::check);
  }

  private Object check(Call call) throws Throwable {
    if (call.arg(Sensor.class) instanceof Sensor sensor && CAPPED.contains(sensor.getType())) {
      int period = call.arg(Integer.class);
      // The numbers up to this one are the named rates.
      boolean isFast =
          period == SensorManager.SENSOR_DELAY_FASTEST
              || period > SensorManager.SENSOR_DELAY_NORMAL && period < SHORTEST_PERIOD_US;
      if (isFast
          && (app.installed.application.flags & ApplicationInfo.FLAG_DEBUGGABLE) != 0
          && !app.declares("android.permission.HIGH_SAMPLING_RATE_SENSORS")) {
        throw refuse(
            new SecurityException(
                "To use the sampling rate of "
                    + period
                    + " microseconds, app needs to declare the normal permission"
                    + " HIGH_SAMPLING_RATE_SENSORS."));
      }
    }
    return call.proceed();
  }
}
