package org.lockstep.ordinary;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.KeyguardManager;
import android.app.LocaleManager;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.app.WallpaperManager;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.Context;
import android.content.Intent;
import android.content.pm.LauncherApps;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.content.pm.ShortcutManager;
import android.content.pm.Signature;
import android.content.res.Configuration;
import android.content.res.Resources;
import android.database.sqlite.SQLiteDatabase;
import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.graphics.Color;
import android.graphics.ImageDecoder;
import android.media.AudioManager;
import android.media.MediaRouter;
import android.media.RingtoneManager;
import android.media.SoundPool;
import android.net.ConnectivityManager;
import android.net.TrafficStats;
import android.net.Uri;
import android.net.wifi.WifiManager;
import android.os.BatteryManager;
import android.os.Build;
import android.os.Debug;
import android.os.Environment;
import android.os.FileObserver;
import android.os.Parcel;
import android.os.ParcelFileDescriptor;
import android.os.PowerManager;
import android.os.StatFs;
import android.os.UserManager;
import android.os.Vibrator;
import android.os.storage.StorageManager;
import android.security.keystore.KeyGenParameterSpec;
import android.telephony.TelephonyManager;
import android.text.Html;
import android.text.SpannableString;
import android.util.Log;
import android.util.TypedValue;
import android.util.Xml;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.widget.DatePicker;
import android.widget.TimePicker;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.text.SimpleDateFormat;
import java.util.Calendar;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;
import javax.crypto.SecretKeyFactory;

/** Calls that apps and their libraries commonly make. On a phone, none of them throws. */
@SuppressWarnings("deprecation")
final class Calls {
  private static final int SDK = Build.VERSION.SDK_INT;
  private final Activity activity;
  private final String name;
  private final PackageManager packages;

  Calls(Activity activity) {
    this.activity = activity;
    name = activity.getPackageName();
    packages = activity.getPackageManager();
  }

  /** Runs each method named {@code useX}, and logs those that fail. */
  void all() throws IllegalAccessException {
    for (Method method : Calls.class.getDeclaredMethods()) {
      try {
        if (method.getName().startsWith("use")) {
          method.invoke(this);
        }
      } catch (InvocationTargetException failed) {
        Log.i("Case", method.getName() + ": " + failed.getCause());
        Log.w("Trace", failed.getCause());
      }
    }
  }

  private static Intent home() {
    return new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_LAUNCHER);
  }

  private static void check(boolean holds) {
    if (!holds) {
      throw new AssertionError();
    }
  }

  private <T> T service(Class<T> type) {
    return activity.getSystemService(type);
  }

  void useEveryService() {
    String names =
        "accessibility account activity alarm appops appwidget audio batterymanager camera"
            + " captioning clipboard connectivity display download dropbox input input_method"
            + " jobscheduler keyguard launcherapps location media_router media_session notification"
            + " phone power print restrictions search sensor storage telecom textservices uimode"
            + " usagestats user vibrator wallpaper wifi window device_policy bluetooth usb";
    for (String each : names.split(" ")) {
      if (activity.getSystemService(each) == null) {
        throw new AssertionError(each);
      }
    }
  }

  void useJUnit() throws Exception {
    Class.forName("junit.framework.Assert");
  }

  void useProperties() {
    check(System.getProperty("java.vm.name").equals("Dalvik"));
    check(System.getProperty("java.vm.version").matches("2\\.\\d+\\.\\d+"));
    check(System.getProperty("http.agent").contains("Android"));
  }

  void useSignature() throws Exception {
    Signature own = packages.getPackageInfo(name, PackageManager.GET_SIGNATURES).signatures[0];
    CertificateFactory.getInstance("X.509")
        .generateCertificate(new ByteArrayInputStream(own.toByteArray()));
    if (SDK >= 28) {
      PackageInfo info = packages.getPackageInfo(name, PackageManager.GET_SIGNING_CERTIFICATES);
      check(info.signingInfo.getApkContentsSigners()[0].equals(own));
    }
  }

  void usePackages() throws Exception {
    check(packages.getLaunchIntentForPackage(name) != null);
    for (ResolveInfo found : packages.queryIntentActivities(home(), 0)) {
      check(found.loadLabel(packages).length() > 0 && found.loadIcon(packages) != null);
    }
    packages.getPackageInstaller().getAllSessions();
    packages.getResourcesForApplication("android");
    check(packages.getSystemSharedLibraryNames() != null);
  }

  void useKeystore() throws Exception {
    KeyStore store = KeyStore.getInstance("AndroidKeyStore");
    store.load(null);
    KeyGenerator generator = KeyGenerator.getInstance("AES", "AndroidKeyStore");
    generator.init(
        new KeyGenParameterSpec.Builder("master", 3)
            .setBlockModes("GCM")
            .setEncryptionPaddings("NoPadding")
            .setKeySize(256)
            .build());
    generator.generateKey();
    Cipher.getInstance("AES/GCM/NoPadding").init(Cipher.ENCRYPT_MODE, store.getKey("master", null));
    KeyPairGenerator pairs = KeyPairGenerator.getInstance("RSA", "AndroidKeyStore");
    pairs.initialize(new KeyGenParameterSpec.Builder("pair", 3).build());
    PublicKey made = pairs.generateKeyPair().getPublic();
    check(
        ((KeyStore.PrivateKeyEntry) store.getEntry("pair", null))
            .getCertificate()
            .getPublicKey()
            .equals(made));
  }

  void useCiphers() throws Exception {
    Cipher.getInstance("AES/CBC/PKCS7Padding");
    Cipher.getInstance("RSA/NONE/PKCS1Padding");
    SecretKeyFactory.getInstance("PBEWithSHA256And256BitAES-CBC-BC");
    KeyStore.getInstance("BKS");
    KeyStore.getInstance("AndroidCAStore").load(null);
  }

  void useTls() throws Exception {
    javax.net.ssl.TrustManagerFactory trust =
        javax.net.ssl.TrustManagerFactory.getInstance(
            javax.net.ssl.TrustManagerFactory.getDefaultAlgorithm());
    trust.init((KeyStore) null);
    javax.net.ssl.SSLContext.getInstance("TLS").init(null, trust.getTrustManagers(), null);
    android.security.NetworkSecurityPolicy.getInstance().isCleartextTrafficPermitted("example.org");
    TrafficStats.setThreadStatsTag(1);
    TrafficStats.getUidRxBytes(android.os.Process.myUid());
  }

  void useConnectivity() {
    ConnectivityManager manager = service(ConnectivityManager.class);
    manager.getActiveNetworkInfo();
    manager.getNetworkCapabilities(manager.getActiveNetwork());
    manager.registerDefaultNetworkCallback(new ConnectivityManager.NetworkCallback());
    manager.isActiveNetworkMetered();
    service(WifiManager.class).getConnectionInfo().getSSID();
    service(WifiManager.class).createWifiLock("lock").acquire();
  }

  void useTelephony() {
    TelephonyManager phone = service(TelephonyManager.class);
    check(phone.getNetworkOperatorName() != null && phone.getSimCountryIso() != null);
    check(phone.getNetworkCountryIso() != null && phone.getNetworkOperator() != null);
    check(phone.getSimOperatorName() != null && phone.getSimOperator() != null);
    android.telephony.PhoneNumberUtils.formatNumber("6502530000", "US");
  }

  void useEmptyMediaLibrary() {
    android.net.Uri songs = android.provider.MediaStore.Audio.Media.INTERNAL_CONTENT_URI;
    String[] count = {"COUNT(*)"};
    try (android.database.Cursor found =
        activity.getContentResolver().query(songs, count, "is_music != 0", null, null)) {
      check(found.moveToFirst() && found.getInt(0) == 0);
    }
  }

  void useWidgetPicker() {
    check(new Intent("android.appwidget.action.APPWIDGET_PICK").resolveActivity(packages) != null);
  }

  void usePower() {
    PowerManager power = service(PowerManager.class);
    PowerManager.WakeLock lock = power.newWakeLock(PowerManager.PARTIAL_WAKE_LOCK, "app:lock");
    lock.acquire(1000);
    lock.release();
    check(power.isInteractive() && !service(KeyguardManager.class).isKeyguardLocked());
    check(
        service(BatteryManager.class).getIntProperty(BatteryManager.BATTERY_PROPERTY_CAPACITY) > 0);
    service(Vibrator.class).vibrate(10);
  }

  void useStorage() throws Exception {
    check(
        activity.getExternalFilesDir(null).isDirectory()
            && activity.getExternalCacheDir().isDirectory());
    check(Environment.getExternalStorageState().equals(Environment.MEDIA_MOUNTED));
    check(new StatFs(activity.getFilesDir().getPath()).getAvailableBytes() > 1 << 20);
    check(new StatFs(Environment.getDataDirectory().getPath()).getTotalBytes() > 0);
    File.createTempFile("scratch", null).delete();
    check(
        service(StorageManager.class).getStorageVolume(activity.getExternalFilesDir(null)) != null);
  }

  void useFixedPaths() {
    check(new File("/sdcard").list().length > 0);
    check(
        new File("/data/data/" + name + "/files").equals(activity.getFilesDir())
            || activity.getFilesDir().getPath().startsWith("/data/user/"));
  }

  void useSystemResources() {
    Resources.getSystem()
        .getDrawable(
            Resources.getSystem().getIdentifier("progress_large_material", "drawable", "android"),
            activity.getTheme());
  }

  void useDescriptors() throws Exception {
    File file = new File(activity.getCacheDir(), "file");
    OutputStream out = activity.getContentResolver().openOutputStream(Uri.fromFile(file));
    out.write(7);
    out.close();
    ParcelFileDescriptor opened =
        ParcelFileDescriptor.open(file, ParcelFileDescriptor.MODE_READ_ONLY);
    check(new FileInputStream(opened.getFileDescriptor()).read() == 7);
    check(android.system.Os.stat(file.getPath()).st_size == 1);
    new FileObserver(file.getPath()) {
      @Override
      public void onEvent(int event, String path) {}
    }.startWatching();
    check(activity.getResources().openRawResource(R.raw.note).read() == 'r');
  }

  void useDatabase() {
    SQLiteDatabase database =
        activity.openOrCreateDatabase("data", Context.MODE_ENABLE_WRITE_AHEAD_LOGGING, null);
    database.execSQL("CREATE VIRTUAL TABLE notes USING fts4(body)");
    database.execSQL("CREATE TABLE names(name TEXT COLLATE LOCALIZED)");
    database.execSQL("INSERT INTO notes VALUES ('one two')");
    check(database.rawQuery("SELECT * FROM notes WHERE body MATCH 'two'", null).getCount() == 1);
  }

  void useXml() throws Exception {
    org.xmlpull.v1.XmlPullParserFactory.newInstance()
        .newPullParser()
        .setInput(new StringReader("<a/>"));
    Xml.newSerializer().setOutput(new StringWriter());
    Xml.parse("<a/>", new org.xml.sax.helpers.DefaultHandler());
    javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument();
    check(Html.fromHtml("<b>a</b>").length() == 1);
  }

  void useText() {
    check(
        android.text.format.DateFormat.getBestDateTimePattern(Locale.US, "yMMMd")
            .equals("MMM d, y"));
    android.text.format.DateUtils.formatDateTime(
        activity, 0, android.text.format.DateUtils.FORMAT_SHOW_TIME);
    android.text.format.DateUtils.getRelativeTimeSpanString(0);
    android.text.format.Formatter.formatFileSize(activity, 1 << 20);
    android.text.format.Time time = new android.text.format.Time();
    time.setToNow();
    check(time.format("%Y").equals("2026"));
    android.text.util.Linkify.addLinks(new SpannableString("example.org 650 253 0000"), 7);
    check(
        "image/png"
            .equals(android.webkit.MimeTypeMap.getSingleton().getMimeTypeFromExtension("png")));
  }

  void usePatterns() {
    check(Pattern.compile("a(?#comment)b").matcher("ab").matches());
    check(SDK >= 35 || String.format("%0$s", "a").equals("a"));
    check(Pattern.compile("[\\p{Han}\\p{Latin}]+").matcher("a").matches());
  }

  void useThemes() {
    Configuration larger = new Configuration();
    larger.fontScale = 2;
    Resources.Theme theme = activity.getResources().newTheme();
    theme.applyStyle(R.style.Own, true);
    Resources.Theme copy = activity.createConfigurationContext(larger).getResources().newTheme();
    copy.setTo(theme);
    check(SDK < 29 || copy.resolveAttribute(R.attr.gap, new TypedValue(), true));
  }

  void usePickers() {
    check(
        new TimePicker(activity).getHour() == 10
            && new DatePicker(activity).getMonth() == Calendar.JUNE);
  }

  void useReflection() throws Exception {
    for (Class<?> type :
        new Class<?>[] {
          AtomicInteger.class,
          java.math.BigDecimal.class,
          SimpleDateFormat.class,
          Pattern.class,
          java.lang.ref.WeakReference.class
        }) {
      AccessibleObject.setAccessible(type.getDeclaredFields(), true);
    }
  }

  void useGraphics() {
    Bitmap bitmap = Bitmap.createBitmap(8, 8, Bitmap.Config.RGB_565);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bitmap.compress(Bitmap.CompressFormat.JPEG, 90, bytes);
    check(BitmapFactory.decodeByteArray(bytes.toByteArray(), 0, bytes.size()).getWidth() == 8);
    byte[] gif =
        android.util.Base64.decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", 0);
    byte[] webp = android.util.Base64.decode("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==", 0);
    check(BitmapFactory.decodeByteArray(webp, 0, webp.length) != null);
    check(BitmapFactory.decodeByteArray(gif, 0, gif.length) != null);
    WallpaperManager.getInstance(activity).getDesiredMinimumWidth();
  }

  /** Image loaders ask for these by default. */
  void useHardwareBitmaps() throws Exception {
    if (SDK >= 28) {
      Bitmap plain = Bitmap.createBitmap(new int[] {Color.RED}, 1, 1, Bitmap.Config.ARGB_8888);
      ByteArrayOutputStream png = new ByteArrayOutputStream();
      plain.compress(Bitmap.CompressFormat.PNG, 100, png);
      BitmapFactory.Options options = new BitmapFactory.Options();
      options.inPreferredConfig = Bitmap.Config.HARDWARE;
      Bitmap[] made = {
        BitmapFactory.decodeByteArray(png.toByteArray(), 0, png.size(), options),
        ImageDecoder.decodeBitmap(
            ImageDecoder.createSource(java.nio.ByteBuffer.wrap(png.toByteArray()))),
        plain.copy(Bitmap.Config.HARDWARE, false)
      };
      for (Bitmap each : made) {
        check(each.copy(Bitmap.Config.ARGB_8888, false).getPixel(0, 0) == Color.RED);
      }
    }
  }

  void useSound() {
    service(AudioManager.class).requestAudioFocus(null, AudioManager.STREAM_MUSIC, 1);
    check(service(AudioManager.class).getStreamMaxVolume(AudioManager.STREAM_MUSIC) > 0);
    new SoundPool.Builder().build().release();
    RingtoneManager.getRingtone(
        activity, RingtoneManager.getDefaultUri(RingtoneManager.TYPE_ALARM));
    new android.speech.tts.TextToSpeech(activity, null).shutdown();
    service(MediaRouter.class).getDefaultRoute().getName();
  }

  void useMediaSession() {
    android.media.session.MediaSession session =
        new android.media.session.MediaSession(activity, "player");
    session.setActive(true);
    session.getController().getPlaybackState();
    Parcel.obtain().writeParcelable(session.getSessionToken(), 0);
    session.release();
  }

  void useWebView() {
    check(android.webkit.WebSettings.getDefaultUserAgent(activity) != null);
    android.webkit.CookieManager.getInstance().setAcceptCookie(true);
    android.webkit.WebStorage.getInstance().deleteAllData();
    android.webkit.WebView.setWebContentsDebuggingEnabled(false);
    android.webkit.WebView page = new android.webkit.WebView(activity);
    page.getSettings().setJavaScriptEnabled(true);
    page.loadData("<p>a</p>", "text/html", null);
    page.destroy();
  }

  void useProcess() {
    ActivityManager manager = service(ActivityManager.class);
    check(
        manager.getMemoryClass() >= 128
            && manager.getRunningAppProcesses().get(0).processName.equals(name));
    check(manager.getAppTasks().get(0).getTaskInfo().baseIntent != null);
    Debug.getMemoryInfo(new Debug.MemoryInfo());
    android.os.Process.setThreadPriority(android.os.Process.THREAD_PRIORITY_DEFAULT);
    check(!Debug.isDebuggerConnected() && !ActivityManager.isUserAMonkey());
    check(Build.SUPPORTED_ABIS.length > 0);
  }

  void useOverlays() {
    check(!android.provider.Settings.canDrawOverlays(activity));
  }

  void useUser() {
    check(
        service(UserManager.class).isUserUnlocked()
            && service(UserManager.class).getUserProfiles().size() == 1);
    check(service(UserManager.class).getApplicationRestrictions(name) != null);
    check(android.accounts.AccountManager.get(activity).getAccounts().length == 0);
    check(
        android.provider.Settings.System.getInt(
                activity.getContentResolver(), "screen_brightness", -1)
            > 0);
  }

  void useInput() {
    check(
        android.provider.Settings.Secure.getString(
                activity.getContentResolver(), "default_input_method")
            != null);
    service(ClipboardManager.class).setPrimaryClip(ClipData.newPlainText("", "copied"));
    check(
        service(ClipboardManager.class)
            .getPrimaryClip()
            .getItemAt(0)
            .coerceToText(activity)
            .equals("copied"));
    service(android.view.inputmethod.InputMethodManager.class).getEnabledInputMethodList();
    check(
        service(android.view.accessibility.AccessibilityManager.class)
            .getEnabledAccessibilityServiceList(-1)
            .isEmpty());
    KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD).getKeyboardType();
    InputDevice.getDeviceIds();
  }

  void useShortcuts() {
    if (SDK >= 26) {
      service(NotificationManager.class)
          .createNotificationChannel(new NotificationChannel("news", "News", 3));
      check(service(NotificationManager.class).getNotificationChannel("news") != null);
      service(ShortcutManager.class).removeAllDynamicShortcuts();
      check(service(ShortcutManager.class).getMaxShortcutCountPerActivity() > 0);
    }
    LauncherApps icons = service(LauncherApps.class);
    android.os.UserHandle user = android.os.Process.myUserHandle();
    check(Build.VERSION.SDK_INT < 26 || icons.getProfiles().contains(user));
    check(
        icons.getActivityList(null, user).size()
            == packages.queryIntentActivities(home(), 0).size());
    check(icons.getActivityList(name, user).get(0).getLabel().length() > 0);
    check(icons.getActivityList("com.android.settings", user).get(0).getIcon(0) != null);
    android.appwidget.AppWidgetManager.getInstance(activity)
        .getAppWidgetIds(activity.getComponentName());
  }

  void useNewerServices() {
    if (SDK >= 30) {
      service(android.hardware.biometrics.BiometricManager.class).canAuthenticate(255);
      service(ActivityManager.class).getHistoricalProcessExitReasons(name, 0, 1);
      activity.getWindowManager().getMaximumWindowMetrics().getWindowInsets();
      activity.createWindowContext(2038, null).getResources();
    }
    if (SDK >= 33) {
      check(service(LocaleManager.class).getApplicationLocales().isEmpty());
      check(service(LocaleManager.class).getSystemLocales().size() == 1);
      activity.getSplashScreen().clearOnExitAnimationListener();
    }
  }
}
