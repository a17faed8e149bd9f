package lockstep.sim.system;

import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.content.pm.ProviderInfo;
import android.content.pm.Signature;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import lockstep.dex.AppCode;
import lockstep.dex.Limit;
import lockstep.sim.link.Call;
import lockstep.sim.link.Hooks;
import lockstep.sim.process.Limits;
import lockstep.sim.process.Notes;

/**
 * Google Play services are absent, but for their fonts and {@link FusedLocation}, which apps take
 * for granted. A client checks the package and its certificate before it uses either, and only to
 * those checks does the package exist. An app that asks for itself takes its way without them.
 */
final class PlayServices implements Service {
  static final String PACKAGE = "com.google.android.gms";
  static final String FONTS = PACKAGE + ".fonts";

  private static final String STORE = "com.android.vending";

  /** On this thread the client library connects to a service, whatever its classes are called. */
  private static final String CONNECTING_THREAD = "GoogleApiHandler";

  private static final int SHORTEST_CERTIFICATE = 512;

  private final ThreadLocal<Boolean> checksFontProvider = new ThreadLocal<>();
  private final Supplier<AppCode> code;

  /** Google's, as the app carries it among its resources and decodes it before it asks. */
  private volatile byte[] certificateForFonts = new byte[1];

  /** Google's, as the client library carries it in its code. */
  private byte[] certificateForClients;

  /** Registers hooks, so it must be made before the framework starts. */
  PlayServices(Supplier<AppCode> code) {
    this.code = code;
    Hooks.on("android.util.Base64", "decode", this::overhearCertificate);
  }

  /** For a service that the app has asked for by this action. */
  static void noteMissed(String action) {
    // The client library reports on its own calls, and the app loses nothing by that.
    if (!action.startsWith(PACKAGE + ".common.telemetry.")) {
      Limits.playServicesMissed();
      Notes.limit(Limit.other("The app asked Google Play services for " + action + ", in vain."));
    }
  }

  private Object overhearCertificate(Call call) throws Throwable {
    byte[] decoded = (byte[]) call.proceed();
    if (decoded.length > SHORTEST_CERTIFICATE
        && isGooglesCertificate(
            new String(decoded, 0, SHORTEST_CERTIFICATE, StandardCharsets.ISO_8859_1))) {
      certificateForFonts = decoded.clone();
    }
    return decoded;
  }

  private static boolean isGooglesCertificate(String bytes) {
    return bytes.length() >= SHORTEST_CERTIFICATE
        && bytes.charAt(0) == 0x30
        && bytes.contains("Google Inc.")
        && bytes.contains("Android");
  }

  @Override
  public Object answer(Call call) {
    Object name = call.args().length == 0 ? null : call.args()[0];
    if (FONTS.equals(name) && call.name().equals("resolveContentProvider")) {
      checksFontProvider.set(true);
      return fontProvider();
    }
    if (!PACKAGE.equals(name) && !STORE.equals(name)
        || !call.name().matches("get(Package|Application)Info")) {
      return UNANSWERED;
    }
    boolean wantsPackage = call.name().equals("getPackageInfo");
    if (Thread.currentThread().getName().equals(CONNECTING_THREAD)) {
      PackageInfo info = signedPackage((String) name, certificateForClients());
      return wantsPackage ? info : info.applicationInfo;
    }
    if (PACKAGE.equals(name)) {
      boolean forFonts = checksFontProvider.get() != null && wantsPackage;
      checksFontProvider.remove();
      if (forFonts) {
        return signedPackage(PACKAGE, certificateForFonts);
      }
      Limits.playServicesMissed();
    }
    return UNANSWERED;
  }

  private byte[] certificateForClients() {
    if (certificateForClients == null) {
      String bytes =
          code.get().strings().filter(PlayServices::isGooglesCertificate).findAny().orElse("");
      certificateForClients = bytes.getBytes(StandardCharsets.ISO_8859_1);
    }
    return certificateForClients;
  }

  @SuppressWarnings("deprecation") // Clients read the older fields.
  private static PackageInfo signedPackage(String name, byte[] certificate) {
    PackageInfo info = new PackageInfo();
    info.packageName = name;
    info.versionCode = Integer.MAX_VALUE;
    info.applicationInfo = application(name);
    info.signatures = new Signature[] {new Signature(certificate)};
    return info;
  }

  private static ProviderInfo fontProvider() {
    ProviderInfo info = new ProviderInfo();
    info.authority = info.name = FONTS;
    info.exported = true;
    info.packageName = PACKAGE;
    info.applicationInfo = application(PACKAGE);
    return info;
  }

  private static ApplicationInfo application(String name) {
    ApplicationInfo info = new ApplicationInfo();
    info.packageName = name;
    info.flags = ApplicationInfo.FLAG_SYSTEM | ApplicationInfo.FLAG_INSTALLED;
    return info;
  }
}
