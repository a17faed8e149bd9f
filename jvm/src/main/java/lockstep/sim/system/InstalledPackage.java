package lockstep.sim.system;

import android.content.ComponentName;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.ComponentInfo;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.PermissionInfo;
import android.content.pm.ProviderInfo;
import android.content.pm.ServiceInfo;
import android.content.pm.Signature;
import android.content.res.AssetManager;
import android.os.Build;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.AppProcess;
import org.robolectric.shadows.ShadowPackageParser;

/** A package as the package manager knows it. Its infos are the originals: clients get copies. */
public final class InstalledPackage {
  /** A declared activity, receiver, service or provider. */
  public record Component<T extends ComponentInfo>(T info, List<? extends IntentFilter> filters) {
    public ComponentName name() {
      return new ComponentName(info.packageName, info.name);
    }
  }

  public final ApplicationInfo application;
  public final List<Component<ActivityInfo>> activities = new ArrayList<>();
  public final List<Component<ActivityInfo>> receivers = new ArrayList<>();
  public final List<Component<ServiceInfo>> services = new ArrayList<>();
  public final List<Component<ProviderInfo>> providers = new ArrayList<>();
  public final List<String> requestedPermissions = new ArrayList<>();
  public final List<PermissionInfo> declaredPermissions = new ArrayList<>();
  int versionCode = 1;
  String versionName = "1";

  private Signature[] signatures;

  InstalledPackage(ApplicationInfo application) {
    this.application = application;
  }

  public String name() {
    return application.packageName;
  }

  /** The APK's own certificates, which are read when first asked for. */
  Signature[] signatures() {
    if (signatures == null) {
      try {
        var verifier =
            new com.android.apksig.ApkVerifier.Builder(new File(application.sourceDir))
                .setMinCheckedPlatformVersion(Build.VERSION.SDK_INT);
        List<Signature> found = new ArrayList<>();
        for (X509Certificate signer : verifier.build().verify().getSignerCertificates()) {
          found.add(new Signature(signer.getEncoded()));
        }
        signatures =
            found.isEmpty()
                ? new Signature[] {new Signature(new byte[1])}
                : found.toArray(Signature[]::new);
      } catch (IOException
          | GeneralSecurityException
          | com.android.apksig.apk.ApkFormatException e) {
        throw new UnsupportedOperationException("cannot read the app's signature", e);
      }
    }
    return signatures.clone();
  }

  /** Reads the app's manifest with this level's own parser. */
  @SuppressWarnings("deprecation") // Its successor lives in the system server, which the jars lack.
  static InstalledPackage parse(List<Path> apks, int targetSdk, Storage storage) {
    PackageParser.Package parsed = read(apks.getFirst());
    readSplits(parsed, apks);
    ApplicationInfo info = parsed.applicationInfo;
    info.targetSdkVersion = targetSdk;
    info.uid = AppProcess.UID;
    info.flags |= ApplicationInfo.FLAG_INSTALLED;
    info.metaData = parsed.mAppMetaData;
    info.processName = info.packageName;
    info.sourceDir = info.publicSourceDir = apks.getFirst().toString();
    info.dataDir = info.credentialProtectedDataDir = storage.appData().toString();
    info.deviceProtectedDataDir = storage.deviceProtectedData().toString();
    info.nativeLibraryDir = info.dataDir + "/lib";
    if (apks.size() > 1) {
      info.splitSourceDirs = parsed.splitCodePaths;
      info.splitPublicSourceDirs = info.splitSourceDirs;
      if (Build.VERSION.SDK_INT >= 26) {
        info.splitNames = parsed.splitNames;
      }
    }

    InstalledPackage app = new InstalledPackage(info);
    app.versionCode = parsed.mVersionCode;
    app.versionName = parsed.mVersionName;
    app.requestedPermissions.addAll(parsed.requestedPermissions);
    parsed.permissions.forEach(permission -> app.declaredPermissions.add(permission.info));
    parsed.activities.forEach(found -> app.activities.add(component(found.info, found)));
    parsed.receivers.forEach(found -> app.receivers.add(component(found.info, found)));
    parsed.services.forEach(found -> app.services.add(component(found.info, found)));
    parsed.providers.forEach(found -> app.providers.add(component(found.info, found)));
    return app;
  }

  /** Adds the components that feature splits declare. */
  @SuppressWarnings("deprecation")
  private static void readSplits(PackageParser.Package parsed, List<Path> apks) {
    int count = apks.size() - 1;
    if (count == 0) {
      return;
    }
    parsed.splitCodePaths = apks.stream().skip(1).map(Path::toString).toArray(String[]::new);
    parsed.splitNames =
        apks.stream().skip(1).map(apk -> apk.getFileName().toString()).toArray(String[]::new);
    parsed.splitFlags = new int[count];
    if (Build.VERSION.SDK_INT >= 27) {
      parsed.applicationInfo.splitClassLoaderNames = new String[count];
    }
    AssetManager assets = Reflect.create(AssetManager.class);
    apks.forEach(apk -> Reflect.call(assets, "addAssetPath", apk.toString()));
    for (int i = 0; i < count; i++) {
      Reflect.call(new PackageParser(), "parseSplitApk", parsed, i, assets, 0);
    }
  }

  @SuppressWarnings("deprecation")
  private static PackageParser.Package read(Path apk) {
    try {
      return ShadowPackageParser.callParsePackage(apk);
    } catch (RuntimeException failure) {
      if (failure.getCause() instanceof PackageParser.PackageParserException refusal
          && refusal.getCause() == null) {
        throw new InstallRefused(
            PackageManager.installStatusToString(refusal.error, refusal.getMessage()));
      }
      throw failure;
    }
  }

  @SuppressWarnings("deprecation")
  private static <T extends ComponentInfo> Component<T> component(
      T info, PackageParser.Component<?> parsed) {
    info.metaData = parsed.metaData;
    // There is one process, so components that ask for their own share the app's.
    info.processName = info.packageName;
    return new Component<>(info, parsed.intents);
  }
}
