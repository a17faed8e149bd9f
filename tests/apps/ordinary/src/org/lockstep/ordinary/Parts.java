package org.lockstep.ordinary;

import android.app.Activity;
import android.app.Service;
import android.app.job.JobParameters;
import android.app.job.JobService;
import android.content.BroadcastReceiver;
import android.content.ContentProvider;
import android.content.ContentValues;
import android.content.Context;
import android.content.Intent;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Binder;
import android.os.Bundle;
import android.os.IBinder;

/** The app's other components. Each says when it is reached. */
public final class Parts {
  private Parts() {}

  /** Returns a result, or starts the single-task activity below it. */
  public static final class Answer extends Activity {
    @Override
    protected void onCreate(Bundle state) {
      super.onCreate(state);
      if (getCallingActivity() == null) {
        startActivity(new Intent(this, Cases.class));
      } else {
        setResult(RESULT_OK, new Intent("answer"));
        finish();
      }
    }
  }

  public static final class Bound extends Service {
    @Override
    public IBinder onBind(Intent intent) {
      return new Binder();
    }

    @Override
    public int onStartCommand(Intent intent, int flags, int id) {
      Cases.say("service started");
      return START_NOT_STICKY;
    }
  }

  public static final class Job extends JobService {
    @Override
    public boolean onStartJob(JobParameters job) {
      Cases.say("job " + job.getJobId());
      return false;
    }

    @Override
    public boolean onStopJob(JobParameters job) {
      return false;
    }
  }

  public static final class Receiver extends BroadcastReceiver {
    @Override
    public void onReceive(Context context, Intent intent) {
      Cases.say("received " + intent.getAction());
    }
  }

  public static final class Provider extends ContentProvider {
    static boolean created;

    @Override
    public boolean onCreate() {
      created = true;
      return true;
    }

    @Override
    public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
      return new MatrixCursor(new String[] {"column"});
    }

    @Override
    public String getType(Uri uri) {
      return null;
    }

    @Override
    public Uri insert(Uri uri, ContentValues values) {
      return null;
    }

    @Override
    public int delete(Uri uri, String where, String[] values) {
      return 0;
    }

    @Override
    public int update(Uri uri, ContentValues changes, String where, String[] values) {
      return 0;
    }
  }
}
