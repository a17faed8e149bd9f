package lockstep.sim.rules;

import android.app.PendingIntent;
import android.content.Intent;
import java.util.Objects;
import lockstep.sim.link.Call;

/** As in ActivityManagerService.getIntentSenderWithFeatureAsApp, with the framework's own test. */
final class MutableImplicitIntent extends Rule {
  private static final int ACTIVITY_RESULT = 3;

  MutableImplicitIntent() {
    super(
        "mutable-implicit-intent",
        Range.from(34, 34),
        "Making a mutable PendingIntent whose intent names no package or component throws"
            + " IllegalArgumentException.",
        "Give the intent a package or component, or use FLAG_IMMUTABLE.");
  }

  @Override
  void enforce() {
    intercept(this::check, "getIntentSenderWithFeature");
  }

  private Object check(Call call) throws Throwable {
    boolean forResult = call.number("type") == ACTIVITY_RESULT;
    for (Intent intent : Objects.requireNonNullElse(call.arg(Intent[].class), new Intent[0])) {
      if (intent != null
          && PendingIntent.isNewMutableDisallowedImplicitPendingIntent(
              call.number("flags"), intent, forResult)) {
        throw refuse(
            new IllegalArgumentException(
                app.name
                    + ": Targeting U+ (version 34 and above) disallows creating or retrieving a"
                    + " PendingIntent with FLAG_MUTABLE, an implicit Intent within and without"
                    + " FLAG_NO_CREATE and FLAG_ALLOW_UNSAFE_IMPLICIT_INTENT for security"
                    + " reasons."));
      }
    }
    return call.proceed();
  }
}
