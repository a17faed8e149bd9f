package lockstep.sim.system;

import android.app.job.JobInfo;
import android.content.ClipData;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.os.Build;
import com.google.gson.JsonArray;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import lockstep.dex.AppCode;
import lockstep.sim.link.Call;
import lockstep.sim.link.Hooks;
import lockstep.sim.process.AppProcess;
import lockstep.sim.process.Effect;
import lockstep.sim.screen.Conditions;
import lockstep.sim.screen.Display;
import lockstep.sim.screen.Windows;

/** Holds the services together, and starts the app's process when one of them needs it. */
public final class SystemServer {
  private static final String[] ACTIVITY_INTERFACES = {
    "IActivityManager", "IActivityTaskManager", "IActivityClientController"
  };

  private final Binders binders = new Binders();
  private final PlayServices playServices = new PlayServices(() -> this.code);
  private final Agenda agenda = new Agenda(binders);
  private final Notifications notifications = new Notifications();
  private final Shortcuts shortcuts = new Shortcuts();
  private final Surfaces surfaces = new Surfaces(this);
  private final Pickers pickers = new Pickers(this);
  private final AppProcess process;
  private MediaLibrary media;
  private SharedFiles sharedFiles;
  private AppCode code;
  private Storage storage;
  private Packages packages;
  private Permissions permissions;
  private Display display;
  private Windows windows;
  private ActivityStack stack;
  private Lifecycle lifecycle;
  private Activities activities;
  private Services services;
  private Broadcasts broadcasts;
  private PendingIntents pendingIntents;
  private Providers providers;
  private Jobs jobs;
  private final Importance importance = new Importance(this);
  private SeededEnvironment environment;
  private Locations locations;
  private AppClient client;
  private boolean online;
  private Supplier<long[]> disabledCompatChanges;

  /** Made before the framework starts. Its parts exist once {@link #install} has run. */
  public SystemServer(AppProcess process) {
    this.process = process;
    new Sensors();
    binders.serve(surfaces, "IAppWidgetService");
    // The stand-in for app ops allows everything, and the window manager would then disagree.
    Hooks.on(
        "android.provider.Settings",
        "canDrawOverlays",
        call -> permissions.isGranted(android.Manifest.permission.SYSTEM_ALERT_WINDOW));
    Hooks.on(
        "android.os.Environment",
        "isExternalStorageManager",
        call -> permissions.isGranted(android.Manifest.permission.MANAGE_EXTERNAL_STORAGE));
    // The system's dialog has a stand-in like any of its screens, so the user never agrees.
    Hooks.on(
        "android.media.projection.MediaProjectionManager",
        "createScreenCaptureIntent",
        call -> new Intent(StandIns.SETTINGS));
    Hooks.on(
        "android.provider.DocumentsContract",
        "isDocumentsProvider",
        call -> Documents.AUTHORITY.equals(call.arg(1)) ? true : call.proceed());
    Hooks.on("android.content.ClipboardManager", "setPrimaryClip", SystemServer::noteCopy);
  }

  private static Object noteCopy(Call call) throws Throwable {
    call.proceed();
    if (call.args()[0] instanceof ClipData clip && clip.getItemAt(0).getText() != null) {
      Effect.note(Effect.Kind.CLIPBOARD, clip.getItemAt(0).getText());
    }
    return null;
  }

  /** Comes first, since even the system's own context has a display. */
  public void startDisplay(Conditions conditions, int targetSdk) {
    display = new Display(conditions, targetSdk);
    binders.serve(display, "IDisplayManager");
  }

  /** Reads the app's manifest and starts the services. */
  public void install(List<Path> apks, int targetSdk, Path data, Permissions.Policy policy) {

    storage = new Storage(data, process.packageName());
    packages = new Packages(InstalledPackage.parse(apks, targetSdk, storage));
    permissions = new Permissions(app(), policy, storage.grants());
    Intent home = new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_HOME);
    ActivityInfo launcher = packages.activitiesFor(home, null).getLast().activityInfo;
    stack = new ActivityStack(new ActivityRecord(launcher, home, false));
    windows = new Windows(this);
    lifecycle = new Lifecycle(this, stack);
    activities = new Activities(this, stack);
    services = new Services(this);
    broadcasts = new Broadcasts(this);
    pendingIntents = new PendingIntents(this);
    providers = new Providers(this);
    jobs = new Jobs(this);
    environment = new SeededEnvironment(storage.shared());
    locations = new Locations(environment, permissions);
    media = new MediaLibrary(storage.shared().toFile());
    sharedFiles = new SharedFiles(storage.shared().toFile());
    sharedFiles.accept();

    for (Service service :
        List.of(services, broadcasts, pendingIntents, providers, permissions, activities)) {
      binders.serve(service, ACTIVITY_INTERFACES);
    }
    binders.serve(playServices, "IPackageManager");
    binders.serve(packages, "IPackageManager");
    binders.serve(new AppIcons(packages, activities), "ILauncherApps");
    binders.serve(permissions, "IPackageManager", "IPermissionManager");
    binders.serve(storage, "IStorageManager", "IMountService");
    binders.serve(providers, "IContentService");
    binders.serve(jobs, "IJobScheduler");
    binders.serve(locations, "ILocationManager");
    binders.serve(pendingIntents::answerAlarms, "IAlarmManager");
    binders.serve(windows, "IWindowManager", "IWindowSession");
  }

  Locations locations() {
    return locations;
  }

  public void setOnline(boolean online) {
    this.online = online;
  }

  boolean isOnline() {
    return online;
  }

  public void setCode(AppCode code) {
    this.code = code;
  }

  /** The app's process, which is started if it is not running. */
  AppClient client() {
    if (client == null) {
      client = new AppClient(this, process.start(code));
      client.bindApplication();
    }
    return client;
  }

  /** Forgets all that belonged to the app's process, and shows the home screen. */
  public void processEnded() {
    client = null;
    lifecycle.processEnded();
    services.processEnded();
    broadcasts.processEnded();
    agenda.processEnded();
    providers.processEnded();
    jobs.processEnded();
    importance.processEnded();
    windows.processEnded();
    display.processEnded();
  }

  /** Removes the stopped app's data and grants. */
  public void clearData() {
    storage.clear();
    environment.restore();
    takeOverFolder();
  }

  /** Forgets all that is not stored, as a new host on this folder would not know it. */
  public void takeOverFolder() {
    sharedFiles.accept();
    media.clear();
    pickers.clear();
    shortcuts.clear();
    surfaces.clear();
    permissions.load();
    packages.clear();
  }

  /** Android then drops the app's alarms, jobs and notifications too. */
  public void forceStopped() {
    agenda.clear();
    jobs.clear();
    pendingIntents.clear();
    notifications.clear();
  }

  /** For an app whose process has ended. */
  public void reboot() {
    List<JobInfo> persisted = jobs.persisted();
    forceStopped();
    persisted.forEach(jobs::add);
    // From level 31 this broadcast lets an app start services for a moment.
    if (Build.VERSION.SDK_INT >= 31) {
      importance.note(Importance.Occasion.BOOT);
    }
    if (permissions.isGranted(android.Manifest.permission.RECEIVE_BOOT_COMPLETED)) {
      broadcasts.send(new Intent(Intent.ACTION_BOOT_COMPLETED).setPackage(app().name()));
    }
  }

  /** What taps that button of the newest notification that has it. */
  public Optional<Runnable> tapOnNotification(int button) {
    return notifications.senderOf(button).map(sender -> () -> pendingIntents.sendForTap(sender));
  }

  Shortcuts shortcuts() {
    return shortcuts;
  }

  public void openShortcut(String id) {
    if (shortcuts.intentOf(id) instanceof Intent intent) {
      activities.startFromOutside(intent);
    }
  }

  /** Notes the effects that no call tells of. */
  public void lookForEffects() {
    sharedFiles.noteNew();
    if (client != null && process.activityThread().getApplication() instanceof Context context) {
      shortcuts.readManifest(app(), context);
      surfaces.announce();
    }
  }

  public void seedEnvironment(JsonArray items) {
    environment.set(items);
    sharedFiles.accept();
  }

  public void configure(Conditions conditions) {
    if (display.set(conditions)) {
      configurationChanged();
    }
    lifecycle.update();
  }

  void configurationChanged() {
    if (client != null) {
      display.tellProcess();
      client.configureProcess();
      broadcasts.send(new Intent(Intent.ACTION_CONFIGURATION_CHANGED));
    }
  }

  /** Sets the compat changes that are off for the app. All others are on. */
  public void setDisabledCompatChanges(Supplier<long[]> ids) {
    disabledCompatChanges = ids;
  }

  long[] disabledCompatChanges() {
    return disabledCompatChanges.get();
  }

  public InstalledPackage app() {
    return packages.app();
  }

  public AppProcess process() {
    return process;
  }

  public Binders binders() {
    return binders;
  }

  public Packages packages() {
    return packages;
  }

  public Permissions permissions() {
    return permissions;
  }

  public Surfaces surfaces() {
    return surfaces;
  }

  public Agenda agenda() {
    return agenda;
  }

  PendingIntents pendingIntents() {
    return pendingIntents;
  }

  Pickers pickers() {
    return pickers;
  }

  MediaLibrary media() {
    return media;
  }

  SharedFiles sharedFiles() {
    return sharedFiles;
  }

  SeededEnvironment environment() {
    return environment;
  }

  public Display display() {
    return display;
  }

  public Windows windows() {
    return windows;
  }

  public ActivityStack stack() {
    return stack;
  }

  public Lifecycle lifecycle() {
    return lifecycle;
  }

  public Activities activities() {
    return activities;
  }

  public Broadcasts broadcasts() {
    return broadcasts;
  }

  public Importance importance() {
    return importance;
  }

  public Storage storage() {
    return storage;
  }

  public Services services() {
    return services;
  }
}
