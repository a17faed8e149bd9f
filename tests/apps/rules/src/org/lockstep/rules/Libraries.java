package org.lockstep.rules;

import static org.lockstep.rules.Cases.say;

import android.content.Intent;
import android.database.sqlite.SQLiteDatabase;
import android.hardware.Sensor;
import android.hardware.SensorEvent;
import android.hardware.SensorEventListener;
import android.hardware.SensorManager;
import android.net.Uri;
import android.os.StrictMode;
import android.security.NetworkSecurityPolicy;
import android.view.LayoutInflater;
import android.view.View;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URL;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Cases about what lies under the framework. */
final class Libraries {
  private final Cases activity;

  Libraries(Cases activity) {
    this.activity = activity;
  }

  void tryBrace() {
    say("{name}".replaceAll(Twin.FIXED ? "\\{name\\}" : "\\{name}", "ok"));
  }

  void tryUnicodePattern() {
    say("Zoë".matches("\\p{Latin}+") && "é".matches("\\w") ? "ok" : "no match");
  }

  void tryUpsert() {
    SQLiteDatabase database = SQLiteDatabase.create(null);
    database.execSQL("CREATE TABLE sums (name TEXT PRIMARY KEY, n INTEGER)");
    database.execSQL(
        Twin.FIXED
            ? "INSERT OR REPLACE INTO sums VALUES ('tea', 1)"
            : "INSERT INTO sums VALUES ('tea', 1) ON CONFLICT(name) DO UPDATE SET n = n + 1");
    say("ok");
  }

  void tryApacheHttp() throws ReflectiveOperationException {
    Object client = Class.forName("org.apache.http.impl.client.DefaultHttpClient").newInstance();
    org.apache.http.params.HttpParams params =
        (org.apache.http.params.HttpParams) client.getClass().getMethod("getParams").invoke(client);
    org.apache.http.params.HttpConnectionParams.setConnectionTimeout(params, 1000);
    Object get = Class.forName("org.apache.http.client.methods.HttpGet").newInstance();
    say(get instanceof org.apache.http.message.AbstractHttpMessage ? "ok" : "two libraries");
  }

  void tryNonSdk() throws ReflectiveOperationException {
    // Android still allows these two, although they are private.
    LayoutInflater.class.getDeclaredField("mFactory2");
    View.class.getDeclaredMethod("computeOpaqueFlags");
    if (!Twin.FIXED) {
      LayoutInflater.class.getDeclaredField("mConstructorArgs");
    }
    say("ok");
  }

  void tryProvider() throws GeneralSecurityException {
    MessageDigest.getInstance("SHA-256", Twin.FIXED ? "AndroidOpenSSL" : "BC");
    say("ok");
  }

  void tryZipPath() throws IOException {
    File file = new File(activity.getCacheDir(), "a.zip");
    try (ZipOutputStream zip = new ZipOutputStream(new FileOutputStream(file))) {
      zip.putNextEntry(new ZipEntry(Twin.FIXED ? "a..b" : "a/../b"));
    }
    new ZipFile(file).close();
    say("ok");
  }

  void tryMediaLimit() {
    String order = Twin.FIXED ? "date_added" : "date_added LIMIT 1";
    activity
        .getContentResolver()
        .query(Uri.parse("content://media/internal/audio/media"), null, null, null, order)
        .close();
    say("ok");
  }

  void trySensorRate() {
    SensorManager sensors = activity.getSystemService(SensorManager.class);
    int rate = Twin.FIXED ? SensorManager.SENSOR_DELAY_GAME : SensorManager.SENSOR_DELAY_FASTEST;
    Sensor sensor = sensors.getDefaultSensor(Sensor.TYPE_GYROSCOPE);
    SensorEventListener listener =
        new SensorEventListener() {
          @Override
          public void onSensorChanged(SensorEvent event) {}

          @Override
          public void onAccuracyChanged(Sensor changed, int accuracy) {}
        };
    say(sensors.registerListener(listener, sensor, rate) ? "ok" : "no sensor");
  }

  void tryFileUri() {
    Uri file =
        Twin.FIXED
            ? Uri.parse("content://org.lockstep.rules/a.pdf")
            : Uri.fromFile(new File(activity.getFilesDir(), "a.pdf"));
    activity.startActivity(new Intent(Intent.ACTION_VIEW).setDataAndType(file, "application/pdf"));
    say("ok");
  }

  void tryLaxPolicies() {
    StrictMode.setVmPolicy(new StrictMode.VmPolicy.Builder().detectAll().penaltyLog().build());
    StrictMode.setThreadPolicy(new StrictMode.ThreadPolicy.Builder().permitAll().build());
    resolve();
    tryFileUri();
  }

  void tryMainThreadNetwork() {
    // Libraries loosen the policy for a moment in this way.
    StrictMode.setThreadPolicy(StrictMode.allowThreadDiskReads());
    Runnable work =
        new Runnable() {
          @Override
          public void run() {
            resolve();
            say("ok");
          }
        };
    if (Twin.FIXED) {
      new Thread(work).start();
    } else {
      work.run();
    }
  }

  private static void resolve() {
    try {
      InetAddress.getByName("backend.invalid");
    } catch (UnknownHostException offline) {
      return;
    }
  }

  void tryCleartext() {
    new Thread() {
      @Override
      public void run() {
        try {
          new URL("http://backend.invalid/").openStream();
        } catch (IOException e) {
          boolean tried = e instanceof UnknownHostException;
          say(
              tried
                      != NetworkSecurityPolicy.getInstance()
                          .isCleartextTrafficPermitted("backend.invalid")
                  ? "inconsistent"
                  : tried ? "ok" : e.getMessage());
        }
      }
    }.start();
  }

  void trySavedState() {
    activity.startActivity(new Intent(activity, Screens.Heavy.class));
  }

  void tryLargeIntent() {
    activity.startActivity(
        new Intent(activity, Background.Opened.class)
            .putExtra("picture", new byte[Twin.FIXED ? 900_000 : 1 << 20]));
  }
}
