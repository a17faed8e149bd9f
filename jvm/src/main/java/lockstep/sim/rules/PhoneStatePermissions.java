package lockstep.sim.rules;

import lockstep.sim.link.Call;
import lockstep.sim.process.AppProcess;

/** As TelephonyManager's documentation gives each method's permission by target. */
final class PhoneStatePermissions extends Rule {
  private static final String MANAGER = "android.telephony.TelephonyManager";
  private static final int LISTEN_CALL_STATE = 0x20;

  PhoneStatePermissions() {
    super(
        "phone-state-permissions",
        Range.from(30, 30),
        "The network's type needs READ_PHONE_STATE and the phone's number READ_PHONE_NUMBERS, and"
            + " from level and target 31 the call state needs READ_PHONE_STATE. Without it each"
            + " throws SecurityException.",
        "Request the permission first, or ask ConnectivityManager and AudioManager instead.");
  }

  @Override
  void hook() {
    on(
        MANAGER,
        "getNetworkType",
        call -> require(call, "READ_PHONE_STATE", "READ_BASIC_PHONE_STATE"));
    on(MANAGER, "getLine1Number", call -> require(call, "READ_PHONE_NUMBERS", "READ_SMS"));
    on(
        MANAGER,
        "getCallState",
        call -> app.reaches(31) ? require(call, "READ_PHONE_STATE") : call.proceed());
    on(
        MANAGER,
        "listen",
        call ->
            app.reaches(31) && (call.<Number>arg(Number.class).intValue() & LISTEN_CALL_STATE) != 0
                ? require(call, "READ_PHONE_STATE")
                : call.proceed());
  }

  private Object require(Call call, String... any) throws Throwable {
    if (!app.holds(any)) {
      throw refuse(
          new SecurityException(
              call.name()
                  + ": uid "
                  + AppProcess.UID
                  + " does not have android.permission."
                  + any[0]
                  + "."));
    }
    return call.proceed();
  }
}
