package lockstep.sim.rules;

import android.content.Context;
import android.content.IntentFilter;
import java.util.HashSet;
import java.util.Set;
import lockstep.dex.Limit;
import lockstep.sim.link.Call;
import lockstep.sim.process.Notes;

/** As in ActivityManagerService.registerReceiverWithFeature. */
final class ReceiverExport extends Rule {
  private static final int BOTH = Context.RECEIVER_EXPORTED | Context.RECEIVER_NOT_EXPORTED;

  /** Android's own actions that ordinary apps send, so that no system app can protect them. */
  private static final Set<String> KNOWN_OPEN =
      Set.of(
          "android.intent.action.DOWNLOAD_COMPLETE",
          "android.intent.action.DOWNLOAD_NOTIFICATION_CLICKED",
          "android.intent.action.MEDIA_BUTTON");

  private Set<String> protectedActions;

  ReceiverExport() {
    super(
        "receiver-export",
        Range.from(34, 34),
        "Registering a receiver for anything but system broadcasts, with no export flag, throws"
            + " SecurityException.",
        "Pass RECEIVER_NOT_EXPORTED or RECEIVER_EXPORTED, as ContextCompat.registerReceiver does.");
  }

  @Override
  void enforce() {
    intercept(this::check, "registerReceiverWithFeature");
  }

  private Object check(Call call) throws Throwable {
    int stated = call.number("flags") & BOTH;
    if (stated == BOTH) {
      throw refuse(
          new IllegalArgumentException(
              "Receiver can't specify both RECEIVER_EXPORTED and RECEIVER_NOT_EXPORTEDflag"));
    }
    IntentFilter filter = call.arg(IntentFilter.class);
    if (stated == 0 && call.<Object>arg("receiver") != null) {
      for (int i = 0; i < filter.countActions(); i++) {
        requireProtected(filter.getAction(i));
      }
    }
    return call.proceed();
  }

  private void requireProtected(String action) {
    if (protectedActions == null) {
      protectedActions =
          new HashSet<>(
              ManifestElement.ofFramework().values("protected-broadcast", android.R.attr.name));
    }
    if (protectedActions.contains(action)) {
      return;
    }
    if (!action.matches("(com\\.)?android\\..*") || KNOWN_OPEN.contains(action)) {
      throw refuse(
          new SecurityException(
              app.name
                  + ": One of RECEIVER_EXPORTED or RECEIVER_NOT_EXPORTED should be specified when a"
                  + " receiver isn't being registered exclusively for system broadcasts"));
    }
    Notes.limit(
        Limit.other(
            "A receiver for "
                + action
                + " has no export flag. That crashes on a phone unless one of its system apps"
                + " protects the action."));
  }
}
