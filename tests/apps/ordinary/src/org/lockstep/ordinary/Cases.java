package org.lockstep.ordinary;

import android.app.Activity;
import android.app.job.JobInfo;
import android.app.job.JobScheduler;
import android.content.ComponentName;
import android.content.Intent;
import android.content.ServiceConnection;
import android.content.SharedPreferences;
import android.content.res.Configuration;
import android.net.Uri;
import android.os.Bundle;
import android.os.IBinder;
import android.os.SystemClock;
import android.util.DisplayMetrics;
import android.util.Log;
import android.view.View;
import android.widget.EditText;
import android.widget.Toast;
import java.io.IOException;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The extra {@code case=X} runs the method {@code tryX}, which logs under the tag Case. */
public final class Cases extends Activity {
  private static int startsInProcess;
  private final long began = SystemClock.uptimeMillis();

  static void say(Object what) {
    Log.i("Case", String.valueOf(what));
  }

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(new EditText(this));
    if (state != null) {
      say("recreated with " + state.getString("kept"));
    } else if (getIntent().hasExtra("case")) {
      run("try" + getIntent().getStringExtra("case"));
    }
  }

  private void run(String name) {
    for (Object cases : new Object[] {this, new Needs(this)}) {
      try {
        cases.getClass().getDeclaredMethod(name).invoke(cases);
        return;
      } catch (NoSuchMethodException elsewhere) {
        continue;
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    throw new IllegalArgumentException(name);
  }

  @Override
  protected void onSaveInstanceState(Bundle state) {
    super.onSaveInstanceState(state);
    state.putString("kept", "its state");
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    if (data != null && data.getData() != null) {
      say("picked " + getContentResolver().getType(data.getData()));
    } else {
      say("result " + result + (data == null ? "" : " " + data.getAction()));
    }
  }

  @Override
  protected void onNewIntent(Intent intent) {
    say("new intent");
  }

  @Override
  public void onRequestPermissionsResult(int request, String[] names, int[] results) {
    say("permission " + results[0]);
  }

  private TimerTask announce(final String what) {
    return new TimerTask() {
      @Override
      public void run() {
        say(what + " at " + (SystemClock.uptimeMillis() - began));
      }
    };
  }

  void tryCalls() throws IllegalAccessException {
    new Calls(this).all();
    say("done");
  }

  void tryTimers() {
    new Timer().schedule(announce("timer"), 20_000, 25_000);
    TimerTask cancelled = announce("cancelled");
    new Timer().schedule(cancelled, 100);
    cancelled.cancel();
    ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
    executor.schedule(announce("executor"), 30, TimeUnit.SECONDS);
    executor.shutdown();
  }

  void tryBackground() {
    new Thread() {
      @Override
      public void run() {
        java.math.BigInteger.ONE.shiftLeft(700).nextProbablePrime();
        say("computed");
      }
    }.start();
  }

  void tryComponents() {
    say("provider first: " + Parts.Provider.created);
    Uri table = Uri.parse("content://org.lockstep.ordinary/table");
    say(getContentResolver().query(table, null, null, null, null).getColumnName(0));
    sendBroadcast(new Intent("news", null, this, Parts.Receiver.class));
    startService(new Intent(this, Parts.Bound.class));
    ServiceConnection connection =
        new ServiceConnection() {
          @Override
          public void onServiceConnected(ComponentName name, IBinder service) {
            say("bound");
          }

          @Override
          public void onServiceDisconnected(ComponentName name) {}
        };
    bindService(new Intent(this, Parts.Bound.class), connection, BIND_AUTO_CREATE);
    JobInfo.Builder job = new JobInfo.Builder(7, new ComponentName(this, Parts.Job.class));
    getSystemService(JobScheduler.class).schedule(job.setMinimumLatency(300).build());
    Toast.makeText(this, "Saved", Toast.LENGTH_SHORT).show();
  }

  void tryResult() {
    startActivityForResult(new Intent(this, Parts.Answer.class), 1);
  }

  void trySingleTask() {
    startActivity(new Intent(this, Parts.Answer.class));
  }

  void tryRecreate() {
    getWindow()
        .getDecorView()
        .post(
            new Runnable() {
              @Override
              public void run() {
                recreate();
              }
            });
  }

  void tryHideBars() {
    final View decor = getWindow().getDecorView();
    decor.setOnSystemUiVisibilityChangeListener(
        new View.OnSystemUiVisibilityChangeListener() {
          @Override
          public void onSystemUiVisibilityChange(int flags) {
            if ((flags & View.SYSTEM_UI_FLAG_FULLSCREEN) != 0) {
              say("status bar hidden");
            }
          }
        });
    decor.setSystemUiVisibility(View.SYSTEM_UI_FLAG_FULLSCREEN);
  }

  void tryCount() {
    SharedPreferences stored = getPreferences(MODE_PRIVATE);
    int starts = stored.getInt("starts", 0) + 1;
    stored.edit().putInt("starts", starts).commit();
    say("static " + ++startsInProcess + ", stored " + starts);
  }

  void tryCountAndCrash() {
    tryCount();
    throw new IllegalStateException("on purpose");
  }

  void tryConditions() {
    Configuration now = getResources().getConfiguration();
    DisplayMetrics display = getResources().getDisplayMetrics();
    say(getString(R.string.greeting) + " " + getString(R.string.time) + " " + Locale.getDefault());
    say(
        "font "
            + now.fontScale
            + ", "
            + display.densityDpi
            + " dpi, orientation "
            + now.orientation);
  }

  void tryPaths() throws IOException {
    say(getFilesDir().getCanonicalPath() + " " + getExternalFilesDir(null));
  }

  void tryPermission() {
    requestPermissions(new String[] {android.Manifest.permission.CAMERA}, 1);
  }

  void tryBrowser() {
    startActivity(new Intent(Intent.ACTION_VIEW, Uri.parse("https://example.org")));
  }

  void tryDialer() {
    startActivity(new Intent(Intent.ACTION_DIAL, Uri.parse("tel:5550100")));
  }

  void tryShare() {
    startActivity(Intent.createChooser(new Intent(Intent.ACTION_SEND).setType("text/plain"), null));
  }

  void tryPicker() {
    startActivityForResult(new Intent(Intent.ACTION_GET_CONTENT).setType("image/*"), 1);
  }

  void tryTrace() {
    new Exception("printed").printStackTrace();
  }
}
