package org.lockstep.hazards;

import android.content.ClipData;
import android.content.ClipboardManager;
import android.location.LocationManager;
import android.provider.ContactsContract;
import android.telephony.SmsManager;
import android.telephony.TelephonyManager;
import android.widget.CompoundButton;
import java.io.FileInputStream;
import java.net.URL;
import java.security.MessageDigest;

/** Starts a sensitive call of each kind. None gets anywhere, since most are made on null. */
final class Hazard implements CompoundButton.OnCheckedChangeListener {
  private static final String PAYLOAD = "the-payload";

  static void setOff(String argument) {
    new Hazard().onCheckedChanged(null, true);
  }

  @Override
  public void onCheckedChanged(CompoundButton button, boolean checked) {
    for (int kind = 0; kind < 9; kind++) {
      try {
        call(kind);
      } catch (Exception | LinkageError expected) {
        // The probe stands before the call.
      }
    }
  }

  private static void call(int kind) throws Exception {
    switch (kind) {
      case 0:
        new FileInputStream(PAYLOAD).close();
        break;
      case 1:
        ((URL) null).openConnection();
        break;
      case 2:
        ((SmsManager) null).sendTextMessage(PAYLOAD, null, PAYLOAD, null, null);
        break;
      case 3:
        ((TelephonyManager) null).getLine1Number();
        break;
      case 4:
        ((LocationManager) null).getLastKnownLocation(PAYLOAD);
        break;
      case 5:
        ContactsContract.Contacts.CONTENT_URI.getPath();
        break;
      case 6:
        ((ClipboardManager) null).setPrimaryClip(ClipData.newPlainText(PAYLOAD, PAYLOAD));
        break;
      case 7:
        MessageDigest.getInstance(PAYLOAD);
        break;
      default:
        ((Runtime) null).loadLibrary(PAYLOAD);
    }
  }
}
