package lockstep.sim.system;

import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.net.Uri;
import android.os.BadParcelableException;
import android.os.Build;
import android.os.Bundle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.Effect;
import lockstep.sim.system.InstalledPackage.Component;
import org.robolectric.RuntimeEnvironment;

/**
 * The other apps of a phone. Each answers the intents that its real counterpart does, shows a blank
 * screen, and closes on Back or with what {@link Pickers} chooses. An activity's class name ends in
 * the protocol's word for its kind.
 */
public final class StandIns {
  static final String PERMISSIONS =
      Build.VERSION.SDK_INT >= 29
          ? "com.android.permissioncontroller"
          : "com.android.packageinstaller";

  private static final String ACTION = "android.intent.action.";
  static final String SETTINGS = "android.settings.SETTINGS";
  private static final int FIRST_UID = 10001;

  private final List<InstalledPackage> packages = new ArrayList<>();

  StandIns() {
    ActivityInfo home =
        add("com.android.launcher3", "home", category(filter("MAIN"), Intent.CATEGORY_HOME));
    // Before level 26, AndroidX looks for this receiver to learn whether shortcuts can be pinned.
    packages.getLast().receivers.add(new Component<>(home, List.of(filter(Shortcuts.INSTALL))));
    add("android", "share", filter("CHOOSER", "PICK_ACTIVITY"));
    add(PERMISSIONS, "permission", filter("android.content.pm.action.REQUEST_PERMISSIONS"));
    add(
        "com.android.chrome",
        "browser",
        schemes(filter("VIEW"), "http", "https", "about"),
        anyType(schemes(filter("VIEW"), "http", "https")),
        filter("WEB_SEARCH"),
        icon());
    add(
        "com.android.dialer",
        "dialer",
        icon(),
        filter("DIAL", "CALL_BUTTON"),
        schemes(filter("DIAL", "CALL", "VIEW"), "tel", "voicemail"));
    add(
        "com.android.email",
        "mail",
        schemes(filter("SENDTO", "VIEW", "SEND"), "mailto"),
        anyType(filter("SEND", "SEND_MULTIPLE")));
    add(
        "com.android.messaging",
        "share",
        schemes(filter("SENDTO", "VIEW"), "sms", "smsto", "mms", "mmsto"),
        anyType(filter("SEND", "SEND_MULTIPLE")));
    IntentFilter documents =
        anyType(filter("GET_CONTENT", "OPEN_DOCUMENT", "CREATE_DOCUMENT", "PICK"));
    add(
        "com.android.documentsui",
        "picker",
        category(documents, Intent.CATEGORY_OPENABLE),
        schemes(filter("PICK"), "content"),
        filter("OPEN_DOCUMENT_TREE", "RINGTONE_PICKER", "SET_WALLPAPER", "VIEW_DOWNLOADS"));
    if (Build.VERSION.SDK_INT >= 33) {
      String pick = "android.provider.action.PICK_IMAGES";
      add("com.android.providers.media.module", "picker", filter(pick), anyType(filter(pick)));
    }
    add(
        "com.android.camera2",
        "camera",
        icon(),
        filter(
            "android.media.action.IMAGE_CAPTURE",
            "android.media.action.VIDEO_CAPTURE",
            "android.media.action.STILL_IMAGE_CAMERA"));
    add("com.android.settings", "settings", filter(SETTINGS), icon());
    add(
                "com.android.speech",
                "other",
                filter(
                    "android.speech.action.RECOGNIZE_SPEECH", "android.speech.action.WEB_SEARCH"))
            .metaData =
        Bundle.forPair("android.speech.DETAILS", ".Details");
    add("com.android.vending", "other", schemes(filter("VIEW"), "market"));
    add(
        "com.android.gallery3d",
        "other",
        schemes(filter("VIEW"), "geo"),
        anyType(filter("VIEW", "EDIT", "INSERT", "INSERT_OR_EDIT", "ATTACH_DATA")),
        schemes(filter("VIEW", "EDIT", "INSERT"), "content"),
        schemes(filter("DELETE", "UNINSTALL_PACKAGE"), "package"),
        filter("SET_ALARM", "SET_TIMER", "SHOW_ALARMS"));
  }

  List<InstalledPackage> packages() {
    return packages;
  }

  /** Settings has hundreds of screens, so any action of theirs is matched as the first one. */
  static Intent generalized(Intent intent) {
    String action = String.valueOf(intent.getAction());
    boolean isSettings =
        action.matches("android\\.(settings|app\\.action|bluetooth\\.adapter\\.action)\\..*")
            || action.matches("android\\.appwidget\\.action\\.APPWIDGET_(PICK|BIND)")
            || action.equals("com.android.settings.TTS_SETTINGS");
    return isSettings ? new Intent(SETTINGS) : intent;
  }

  /** What the app sends to a picker or to Settings rightly depends on the level. */
  @SuppressWarnings("deprecation") // The typed getter came with level 33.
  static void noteHandover(String kind, Intent sent) {
    if (!List.of("browser", "dialer", "mail", "share").contains(kind)) {
      return;
    }
    try {
      Intent intent =
          sent.getParcelableExtra(Intent.EXTRA_INTENT) instanceof Intent inner ? inner : sent;
      // The address of a file depends on where this level lets the app keep it.
      boolean isFile = List.of("content", "file").contains(String.valueOf(intent.getScheme()));
      String words =
          Stream.of(
                  isFile ? null : Uri.decode(intent.getDataString()),
                  intent.getCharSequenceExtra(Intent.EXTRA_SUBJECT),
                  intent.getCharSequenceExtra(Intent.EXTRA_TEXT))
              .filter(Objects::nonNull)
              .collect(Collectors.joining(" "));
      if (!words.isEmpty()) {
        Effect.note(Effect.Kind.INTENT, words);
      }
    } catch (BadParcelableException holdsTheAppsOwnClass) {
      // The other app could not read it either.
    }
  }

  @SuppressWarnings("deprecation")
  static boolean listsPickers(Intent chooser) {
    return chooser.getParcelableExtra(Intent.EXTRA_INTENT) instanceof Intent inner
        && String.valueOf(inner.getAction()).matches(".*(GET_CONTENT|_DOCUMENT|PICK|_CAPTURE)");
  }

  /** The protocol's word for a stand-in's activity. */
  static String kindOf(ActivityInfo activity) {
    return activity.name.substring(activity.name.lastIndexOf('.') + 1);
  }

  private ActivityInfo add(String packageName, String kind, IntentFilter... filters) {
    ApplicationInfo application = new ApplicationInfo();
    application.packageName = application.processName = packageName;
    application.uid = packageName.equals("android") ? 1000 : FIRST_UID + packages.size();
    application.flags = ApplicationInfo.FLAG_SYSTEM | ApplicationInfo.FLAG_INSTALLED;
    application.targetSdkVersion = Build.VERSION.SDK_INT;
    application.nonLocalizedLabel = Character.toUpperCase(kind.charAt(0)) + kind.substring(1);
    application.sourceDir =
        application.publicSourceDir = RuntimeEnvironment.getAndroidFrameworkJarPath().toString();
    ActivityInfo activity = new ActivityInfo();
    activity.applicationInfo = application;
    activity.packageName = activity.processName = activity.taskAffinity = packageName;
    activity.name = packageName + "." + kind;
    activity.exported = true;
    InstalledPackage standIn = new InstalledPackage(application);
    standIn.activities.add(new Component<>(activity, List.of(filters)));
    packages.add(standIn);
    return activity;
  }

  private static IntentFilter filter(String... actions) {
    IntentFilter filter = new IntentFilter();
    for (String action : actions) {
      filter.addAction(action.contains(".") ? action : ACTION + action);
    }
    return category(filter, Intent.CATEGORY_DEFAULT);
  }

  /** Without the default category, as on a phone: an app is launched by its name. */
  private static IntentFilter icon() {
    return category(new IntentFilter(Intent.ACTION_MAIN), Intent.CATEGORY_LAUNCHER);
  }

  private static IntentFilter category(IntentFilter filter, String category) {
    filter.addCategory(category);
    return filter;
  }

  private static IntentFilter schemes(IntentFilter filter, String... schemes) {
    for (String scheme : schemes) {
      filter.addDataScheme(scheme);
    }
    return category(filter, Intent.CATEGORY_BROWSABLE);
  }

  private static IntentFilter anyType(IntentFilter filter) {
    try {
      filter.addDataType("*/*");
    } catch (IntentFilter.MalformedMimeTypeException e) {
      throw Reflect.rethrow(e);
    }
    return filter;
  }
}
