package lockstep.sim.rules;

import android.app.Activity;
import android.app.ActivityThread;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lockstep.sim.process.Network;
import lockstep.sim.system.SystemServer;

/** The rules that apply to one app on one level. */
public final class PlatformRules {
  private static final int LONGEST_CHAIN = 20;

  private final List<Rule> rules = new ArrayList<>();
  private final List<String> switchable;
  private final CompatChanges compatChanges;

  /** Registers hooks, so it must be made before the framework starts. */
  public PlatformRules(int level, int target, Path frameworkJar) throws IOException {
    compatChanges = new CompatChanges(frameworkJar, Math.min(level, target));
    // Of two rules that intercept one call, the later is asked first.
    List<Rule> all =
        List.of(
            new MissingApi(),
            new ForegroundServicePromise(),
            new NotificationChannels(),
            new MediaProjectionConsent(),
            new IcuPatterns(),
            new ZipPaths(),
            new BouncyCastle(),
            new MediaQueryLimit(),
            new SensorRate(),
            new FileUriExposure(),
            new TransactionSize(),
            new SqliteVersion(),
            new OverlayType(),
            new ApacheHttp(),
            new NonSdkInterfaces(),
            new BluetoothPermissions(),
            new DeviceIdentifiers(),
            new PhoneStatePermissions(),
            new StorageWritePermission(),
            new BackgroundServices(),
            new BackgroundForegroundServices(),
            new BackgroundActivities(),
            new NotificationTrampolines(),
            new ImplicitBroadcasts(),
            new ShortcutBroadcast(),
            new Cleartext(),
            new UnexportedTargets(),
            new CloseSystemDialogs(),
            new MainThreadNetwork(),
            new ExplicitExport(),
            new PendingIntentMutability(),
            new MutableImplicitIntent(),
            new ReceiverExport(),
            new TranslucentOrientation(),
            new EdgeToEdge(),
            new PredictiveBack(),
            new PackageVisibility(),
            new StoragePermissions(),
            new ScopedStorage(),
            new NotificationPermission(),
            new ExactAlarms(),
            new ForegroundServiceType(),
            new ForegroundServicePermission());
    switchable = all.stream().filter(Rule::isSwitchable).map(rule -> rule.name).toList();
    for (Rule rule : all) {
      if (rule.range.includes(level, target)) {
        rules.add(rule);
        rule.hook();
      }
    }
  }

  /** The names of the rules that can be suspended. */
  public List<String> switchable() {
    return switchable;
  }

  /** Throws {@link InstallRefused} if this level would not install the app. */
  public void enforce(SystemServer system, Network network) {
    compatChanges.enforce(system);
    Installation app = new Installation(system, network, compatChanges);
    for (Rule rule : rules) {
      rule.app = app;
      rule.enforce();
      rule.switched();
    }
    system.process().onCrash(this::inspect);
  }

  /** Turns these rules off, and all others on. The app must not be running. */
  public void suspend(List<String> names) {
    rules.forEach(rule -> rule.setInForce(!names.contains(rule.name)));
  }

  private Stream<Rule> inForce() {
    return rules.stream().filter(Rule::isInForce);
  }

  /** Looks at the settled screen for what a rule changed without any call being refused. */
  public void inspect(SystemServer system) {
    ActivityThread process = system.process().activityThread();
    Activity top =
        process == null || system.stack().top().outside() != null
            ? null
            : process.getActivity(system.stack().top().token());
    if (top != null) {
      inForce().forEach(rule -> rule.inspect(top));
    }
  }

  private void inspect(Throwable fatal) {
    Stream.iterate(fatal, Objects::nonNull, Throwable::getCause)
        .limit(LONGEST_CHAIN)
        .forEach(link -> inForce().forEach(rule -> rule.inspect(link)));
  }
}
