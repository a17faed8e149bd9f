package lockstep.sim.rules;

import android.content.Context;
import android.security.net.config.ApplicationConfig;
import android.security.net.config.ManifestConfigSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.Clock;

/**
 * The framework's own reading of the manifest and the network security configuration. Libraries ask
 * it themselves, and we ask for the JDK's HttpURLConnection.
 */
final class Cleartext extends Rule {
  private volatile ApplicationConfig config;

  Cleartext() {
    super(
        "cleartext",
        Range.from(1, ANY_TARGET),
        "Plain HTTP is refused: by default from level and target 28, and otherwise where the app"
            + " says so.",
        "Use HTTPS, or allow the host in a network security configuration.");
  }

  @Override
  void hook() {
    on(
        "android.security.net.config.NetworkSecurityConfigProvider",
        "install",
        call -> {
          config = new ApplicationConfig(new ManifestConfigSource(call.<Context>arg(0)));
          return null;
        });
    on(
        "android.security.NetworkSecurityPolicy",
        "isCleartextTrafficPermitted",
        call -> permits(call.arg(String.class)));
  }

  @Override
  void enforce() {
    app.network.trustTheSystemFor(host -> !isInForce() || trustsTheSystem(host));
    app.network.check(
        host -> {
          if (isInForce() && isInPlainHttp() && !permits(host)) {
            throw Reflect.rethrow(
                new IOException("Cleartext HTTP traffic to " + host + " not permitted"));
          }
        });
  }

  /** False with pins that have not expired, or with trust anchors that are all the app's own. */
  private boolean trustsTheSystem(String host) {
    if (config == null) {
      return true;
    }
    Object own = config.getConfigForHostname(host);
    Object pins = Reflect.call(own, "getPins");
    boolean isPinned =
        !Reflect.<Set<?>>get(pins, "pins").isEmpty()
            && Reflect.<Long>get(pins, "expirationTime") > Clock.date();
    return !isPinned
        && Reflect.<List<?>>get(own, "mCertificatesEntryRefs").stream()
            .map(entry -> Reflect.<Object>get(entry, "mSource").getClass().getSimpleName())
            .anyMatch(source -> !source.startsWith("Resource"));
  }

  private static boolean isInPlainHttp() {
    List<String> callers =
        Arrays.stream(new Throwable().getStackTrace())
            .map(StackTraceElement::getClassName)
            .toList();
    return callers.contains("sun.net.www.protocol.http.HttpURLConnection")
        && callers.stream().noneMatch(name -> name.startsWith("sun.net.www.protocol.https."));
  }

  private boolean permits(String host) {
    boolean permitted =
        config == null
            || (host == null
                ? config.isCleartextTrafficPermitted()
                : config.isCleartextTrafficPermitted(host));
    if (!permitted) {
      report();
    }
    return permitted;
  }
}
