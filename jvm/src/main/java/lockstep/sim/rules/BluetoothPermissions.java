package lockstep.sim.rules;

import android.content.Intent;
import android.os.Build;
import java.util.List;
import java.util.Map;
import lockstep.sim.link.Call;

/** As BluetoothAdapter's RequiresPermission annotations say, for a phone whose radio is on. */
final class BluetoothPermissions extends Rule {
  private static final String REQUEST_ENABLE = "android.bluetooth.adapter.action.REQUEST_ENABLE";
  private static final Map<String, List<String>> NEEDS =
      Map.of(
          "BLUETOOTH_CONNECT",
              List.of(
                  "getBondedDevices",
                  "getName",
                  "setName",
                  "enable",
                  "disable",
                  "listenUsingRfcommWithServiceRecord",
                  "listenUsingInsecureRfcommWithServiceRecord"),
          "BLUETOOTH_SCAN",
              List.of(
                  "startDiscovery",
                  "cancelDiscovery",
                  "isDiscovering",
                  "getScanMode",
                  "startLeScan"));

  BluetoothPermissions() {
    super(
        "bluetooth-permissions",
        Range.from(1, ANY_TARGET),
        "From level and target 31, Bluetooth needs the runtime permissions BLUETOOTH_CONNECT and"
            + " BLUETOOTH_SCAN, and before that BLUETOOTH. Without them it throws"
            + " SecurityException.",
        "Declare BLUETOOTH for older levels, and declare and request the newer permissions from"
            + " level 31.");
  }

  @Override
  void hook() {
    NEEDS.forEach(
        (permission, methods) ->
            methods.forEach(
                method ->
                    on(
                        "android.bluetooth.BluetoothAdapter",
                        method,
                        call -> require(permission, call))));
  }

  @Override
  void enforce() {
    intercept(
        call ->
            app.reaches(31) && REQUEST_ENABLE.equals(call.arg(Intent.class).getAction())
                ? require("BLUETOOTH_CONNECT", call)
                : call.proceed(),
        "startActivity");
  }

  private Object require(String newer, Call call) throws Throwable {
    String permission = app.reaches(31) ? newer : "BLUETOOTH";
    // An older app that declares the newer permission has it too.
    if (!app.holds(permission) && !(Build.VERSION.SDK_INT >= 31 && app.holds(newer))) {
      throw refuse(
          new SecurityException(
              "Need android.permission."
                  + permission
                  + " permission for "
                  + app.name
                  + ": "
                  + call.name()));
    }
    return call.proceed();
  }
}
