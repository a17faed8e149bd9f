package org.lockstep.personal;

import android.Manifest.permission;
import android.app.Activity;
import android.database.Cursor;
import android.location.Location;
import android.location.LocationListener;
import android.location.LocationManager;
import android.net.Uri;
import android.os.Bundle;
import android.os.Environment;
import android.provider.CallLog.Calls;
import android.provider.ContactsContract.CommonDataKinds.Email;
import android.provider.ContactsContract.CommonDataKinds.Phone;
import android.provider.ContactsContract.Contacts;
import android.provider.Settings;
import android.provider.Telephony.Sms;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.io.File;
import java.util.Arrays;

/** Shows the device's contacts, messages, calls, position, brightness and documents. */
public class Home extends Activity implements LocationListener {
  private LinearLayout lines;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    lines = new LinearLayout(this);
    lines.setOrientation(LinearLayout.VERTICAL);
    lines.setFitsSystemWindows(true);
    setContentView(lines);
    String[] wanted = {
      permission.READ_CONTACTS,
      permission.READ_SMS,
      permission.READ_CALL_LOG,
      permission.ACCESS_COARSE_LOCATION,
      permission.ACCESS_FINE_LOCATION,
      permission.READ_EXTERNAL_STORAGE
    };
    requestPermissions(wanted, 0);
  }

  @Override
  public void onRequestPermissionsResult(int request, String[] asked, int[] results) {
    showContacts();
    try (Cursor inbox = query(Sms.Inbox.CONTENT_URI, null, null, null, null)) {
      while (inbox.moveToNext()) {
        show("Message from " + get(inbox, Sms.ADDRESS) + ": " + get(inbox, Sms.BODY));
      }
    }
    String[] columns = {Calls.NUMBER, Calls.TYPE, Calls.CACHED_NAME};
    try (Cursor calls = query(Calls.CONTENT_URI, columns, null, null, Calls.DEFAULT_SORT_ORDER)) {
      while (calls.moveToNext()) {
        String[] types = {"", "Call from ", "Call to ", "Missed call from "};
        show(types[calls.getInt(1)] + calls.getString(0));
      }
    }
    String brightness = Settings.System.getString(getContentResolver(), "screen_brightness");
    if (brightness != null) {
      show("Brightness " + brightness);
    }
    File[] documents = Environment.getExternalStoragePublicDirectory("Documents").listFiles();
    if (documents != null) {
      Arrays.sort(documents);
      for (File document : documents) {
        show("Document " + document.getName() + ", " + document.length() + " bytes");
      }
    }
    LocationManager locations = getSystemService(LocationManager.class);
    if (locations.isProviderEnabled(LocationManager.GPS_PROVIDER)) {
      locations.requestLocationUpdates(LocationManager.GPS_PROVIDER, 0, 0, this);
    }
  }

  private void showContacts() {
    try (Cursor all = query(Contacts.CONTENT_URI, null, null, null, Contacts.SORT_KEY_PRIMARY)) {
      while (all.moveToNext()) {
        String line = "Contact " + get(all, Contacts.DISPLAY_NAME);
        String[] id = {get(all, Contacts._ID)};
        for (Uri kind : new Uri[] {Phone.CONTENT_URI, Email.CONTENT_URI}) {
          try (Cursor details = query(kind, null, Phone.CONTACT_ID + " = ?", id, null)) {
            while (details.moveToNext()) {
              line += ", " + get(details, Phone.DATA);
            }
          }
        }
        show(line);
      }
    }
  }

  @Override
  public void onLocationChanged(Location location) {
    getSystemService(LocationManager.class).removeUpdates(this);
    show("Position " + location.getLatitude() + ", " + location.getLongitude());
    new Fused(this).start();
  }

  private Cursor query(Uri uri, String[] columns, String selection, String[] args, String order) {
    return getContentResolver().query(uri, columns, selection, args, order);
  }

  private static String get(Cursor cursor, String column) {
    return cursor.getString(cursor.getColumnIndexOrThrow(column));
  }

  void show(String text) {
    TextView line = new TextView(this);
    line.setText(text);
    lines.addView(line);
  }
}
