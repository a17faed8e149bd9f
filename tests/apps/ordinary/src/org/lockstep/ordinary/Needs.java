package org.lockstep.ordinary;

import static org.lockstep.ordinary.Cases.say;

import android.app.Activity;
import android.content.Intent;
import android.content.pm.LauncherApps;
import android.content.pm.PackageManager;
import android.content.pm.ProviderInfo;
import android.os.Process;
import android.os.UserHandle;
import android.provider.FontRequest;
import android.provider.FontsContract;
import android.util.Base64;
import android.webkit.WebView;
import dalvik.system.BaseDexClassLoader;
import java.io.IOException;
import java.net.Socket;
import java.net.URL;
import java.util.Arrays;

/** Cases that need what the simulator lacks, and crashes that only look as if they did. */
final class Needs {
  private static final String PLAY = "com.google.android.gms";
  private final Activity activity;

  Needs(Activity activity) {
    this.activity = activity;
  }

  private static native void decode();

  void tryLoadLibrary() {
    System.loadLibrary("codec");
    say("loaded");
  }

  void tryCallLibrary() {
    decode();
  }

  void tryWithoutLibrary() {
    try {
      decode();
    } catch (UnsatisfiedLinkError e) {
      say("did without");
    }
  }

  void tryNativeActivity() {
    activity.startActivity(new Intent(activity, android.app.NativeActivity.class));
  }

  void tryDexLoader() {
    say(((BaseDexClassLoader) activity.getClassLoader()).findLibrary("game"));
  }

  void tryVisualizer() {
    say(android.media.audiofx.Visualizer.getCaptureSizeRange()[1]);
  }

  void tryWebView() {
    activity.setContentView(new WebView(activity));
  }

  void tryLogNothing() {
    android.util.Log.e("Case", null);
  }

  void tryCrashOverWebView() {
    tryWebView();
    activity
        .getWindow()
        .getDecorView()
        .postDelayed(
            new Runnable() {
              @Override
              public void run() {
                throw new IllegalStateException(
                    "Update Google Play services or the AndroidKeyStore");
              }
            },
            100);
  }

  void tryAcceleration() {
    activity.setContentView(
        new android.view.View(activity) {
          @Override
          protected void onDraw(android.graphics.Canvas canvas) {
            if (!canvas.isHardwareAccelerated()) {
              throw new IllegalStateException("This chart needs hardware acceleration");
            }
          }
        });
  }

  void tryPlayServices() throws PackageManager.NameNotFoundException {
    activity.getPackageManager().getPackageInfo(PLAY, 0);
  }

  /** As the client library does once it has been shrunk. */
  void tryPlayClient() {
    activity.startService(new Intent(PLAY + ".auth.START").setPackage(PLAY));
    throw new RuntimeException("g: 17: API: Auth.API is not available on this device.");
  }

  void tryLaunchIcon() {
    LauncherApps icons = activity.getSystemService(LauncherApps.class);
    UserHandle user = Process.myUserHandle();
    icons.startMainActivity(
        icons.getActivityList("com.android.settings", user).get(0).getComponentName(),
        user,
        null,
        null);
  }

  void tryName() {
    new Thread() {
      @Override
      public void run() {
        try {
          new URL("https://backend.invalid/").openStream();
        } catch (IOException e) {
          say(e.getClass().getSimpleName());
        }
      }
    }.start();
  }

  void tryAddress() {
    new Thread() {
      @Override
      public void run() {
        try {
          new Socket("127.0.0.1", 0).close();
        } catch (IOException e) {
          throw new IllegalStateException(e);
        }
      }
    }.start();
  }

  void tryFont() throws PackageManager.NameNotFoundException {
    FontRequest request = new FontRequest(PLAY + ".fonts", PLAY, "Lato");
    FontsContract.FontInfo[] fonts = FontsContract.fetchFonts(activity, null, request).getFonts();
    say("typeface " + (FontsContract.buildTypeface(activity, null, fonts) != null));

    // AndroidX goes by the certificate, which the app brings along.
    byte[] certificate = Arrays.copyOf("0 Google Inc. Android".getBytes(), 900);
    Base64.decode(Base64.encodeToString(certificate, 0), 0);
    PackageManager packages = activity.getPackageManager();
    ProviderInfo provider = packages.resolveContentProvider(PLAY + ".fonts", 0);
    byte[] signer =
        packages
            .getPackageInfo(provider.packageName, PackageManager.GET_SIGNATURES)
            .signatures[0]
            .toByteArray();
    say("trusted " + Arrays.equals(certificate, signer));
  }

  void tryExit() {
    System.exit(0);
  }

  void tryKill() {
    Process.killProcess(Process.myPid());
    System.exit(10);
  }

  void tryFailureExit() {
    System.exit(1);
  }

  void tryFailureHalt() {
    Runtime.getRuntime().halt(2);
  }
}
