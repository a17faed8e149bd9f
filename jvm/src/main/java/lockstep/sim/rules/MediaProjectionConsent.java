package lockstep.sim.rules;

import android.content.ComponentName;
import android.content.pm.ServiceInfo;
import lockstep.sim.link.Call;

/**
 * ForegroundServiceTypePolicy asks for an app op that only the user's consent gives, and here the
 * user never agrees.
 */
final class MediaProjectionConsent extends Rule {

  MediaProjectionConsent() {
    super(
        "media-projection-consent",
        Range.from(34, 34),
        "startForeground with the type mediaProjection throws SecurityException until the user has"
            + " agreed to the capture.",
        "Start the service only when createScreenCaptureIntent's activity has returned RESULT_OK.");
  }

  @Override
  void enforce() {
    intercept(this::check, "setServiceForeground");
  }

  private Object check(Call call) throws Throwable {
    int types =
        call.number("foregroundServiceType") & app.foregroundTypes(call.arg(ComponentName.class));
    if (call.number("id") != 0
        && (types & ServiceInfo.FOREGROUND_SERVICE_TYPE_MEDIA_PROJECTION) != 0) {
      throw refuse(
          new SecurityException(
              "Starting FGS with type mediaProjection callerApp="
                  + app.name
                  + " targetSDK="
                  + app.target
                  + " requires permissions: any of [android.permission.CAPTURE_VIDEO_OUTPUT,"
                  + " android:project_media]"));
    }
    return call.proceed();
  }
}
