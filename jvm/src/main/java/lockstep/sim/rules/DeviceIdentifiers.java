package lockstep.sim.rules;

import java.util.List;
import lockstep.sim.link.Call;
import lockstep.sim.process.AppProcess;

/** As in TelephonyPermissions.checkCallingOrSelfReadDeviceIdentifiers. */
final class DeviceIdentifiers extends Rule {

  DeviceIdentifiers() {
    super(
        "device-identifiers",
        Range.from(29, 29),
        "Reading the IMEI, a serial number or the subscriber's id throws SecurityException,"
            + " whatever permission the app holds.",
        "Use ANDROID_ID or an id that the app makes itself.");
  }

  @Override
  void hook() {
    for (String method :
        List.of("getDeviceId", "getImei", "getMeid", "getSimSerialNumber", "getSubscriberId")) {
      on("android.telephony.TelephonyManager", method, this::deny);
    }
    on("android.os.Build", "getSerial", this::deny);
  }

  private Object deny(Call call) {
    throw refuse(
        new SecurityException(
            call.name()
                + ": The user "
                + AppProcess.UID
                + " does not meet the requirements to access device identifiers."));
  }
}
