package lockstep.instrument;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.Method;
import org.jf.dexlib2.iface.instruction.Instruction;
import org.jf.dexlib2.iface.instruction.ReferenceInstruction;
import org.jf.dexlib2.iface.reference.FieldReference;
import org.jf.dexlib2.iface.reference.MethodReference;

/** Logs that a sensitive call is about to be made, and where. Never what it carries. */
final class CallProbe implements Probe {
  /** A provider is known by the use of its address, since all are queried by one method. */
  private static final Map<String, Pattern> KINDS =
      Map.of(
          "file",
          anyOf(
              "java.io.(File(InputStream|OutputStream|Reader|Writer)|RandomAccessFile).<init>",
              "java.io.File.(delete|renameTo|createNewFile|createTempFile|mkdirs?|list(Files)?)",
              "java.nio.file.Files.(new|read|write|copy|move|delete|create)\\w*",
              ".*\\.(openFile(In|Out)put|deleteFile|openOrCreateDatabase|deleteDatabase)",
              ".*\\.get(Read|Writ)ableDatabase",
              "android.content.ContentResolver.open\\w*"),
          "network",
          anyOf(
              "java.net.URL.open(Connection|Stream)",
              "java.net.(Server|Datagram|Multicast)?Socket.(<init>|connect|send)",
              "java.net.InetAddress.get(All)?ByName",
              "javax.net.(ssl.SSL)?SocketFactory.createSocket",
              "okhttp3.(OkHttpClient|Call.Factory).new(Call|WebSocket)",
              "org.apache.http.*Client.execute",
              "android.app.DownloadManager.enqueue",
              "android.webkit.WebView.(load|post)Url"),
          "sms",
          anyOf(
              "android.telephony.(gsm.)?SmsManager.send\\w*",
              "android.provider.Telephony.[SM]ms.*CONTENT_URI"),
          "phone",
          anyOf(
              "android.telephony.TelephonyManager.get(DeviceId|Imei|Meid|SubscriberId)",
              "android.telephony.TelephonyManager.get(Line1Number|SimSerialNumber|AllCellInfo)",
              "android.telecom.TelecomManager.(placeCall|endCall|acceptRingingCall)",
              "android.provider.CallLog.*CONTENT_URI"),
          "location",
          anyOf(
              ".*Location(Manager|ProviderClient).(request\\w*Updates?|get(Last|Current)\\w*)",
              "android.location.Geocoder.getFromLocation\\w*"),
          "contacts",
          anyOf(
              "android.provider.Contacts.*CONTENT\\w*_URI",
              "android.accounts.AccountManager.getAccounts\\w*"),
          "clipboard",
          anyOf("android.(content|text).ClipboardManager.[gs]et(PrimaryClip|Text)"),
          "crypto",
          anyOf(
              "javax.crypto.(Cipher|Mac|KeyGenerator|SecretKeyFactory|KeyAgreement).getInstance",
              "javax.crypto.(Cipher|Mac).doFinal",
              "java.security.(MessageDigest|Signature|KeyPairGenerator|KeyStore).getInstance"),
          "code",
          anyOf(
              "dalvik.system.\\w*ClassLoader.<init>",
              "dalvik.system.DexFile.(<init>|loadDex)",
              "java.lang.(System|Runtime).(load|loadLibrary|exec)",
              "java.lang.ProcessBuilder.start"));

  private final Map<String, Optional<String>> kindOfMember = new HashMap<>();

  private static Pattern anyOf(String... members) {
    return Pattern.compile(String.join("|", members));
  }

  @Override
  public void plan(ClassDef owner, Method method, Edits edits) {
    int index = 0;
    for (Instruction instruction : method.getImplementation().getInstructions()) {
      String member = member(instruction);
      Optional<String> kind = kindOfMember.computeIfAbsent(member, CallProbe::kind);
      if (kind.isPresent()) {
        String caller = Classes.name(owner.getType()) + "." + method.getName();
        edits.before(index, "call", String.join(";;", kind.get(), member, caller));
      }
      index++;
    }
  }

  private static Optional<String> kind(String member) {
    return KINDS.keySet().stream()
        .filter(kind -> KINDS.get(kind).matcher(member).matches())
        .findAny();
  }

  private static String member(Instruction instruction) {
    if (instruction instanceof ReferenceInstruction referring) {
      if (referring.getReference() instanceof MethodReference called) {
        return Classes.name(called.getDefiningClass()) + "." + called.getName();
      }
      if (referring.getReference() instanceof FieldReference field
          && field.getName().endsWith("_URI")) {
        return Classes.name(field.getDefiningClass()) + "." + field.getName();
      }
    }
    return "";
  }
}
