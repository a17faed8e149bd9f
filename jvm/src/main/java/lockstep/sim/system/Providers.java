package lockstep.sim.system;

import android.Manifest;
import android.content.ContentProvider;
import android.content.ContentResolver;
import android.content.pm.ProviderInfo;
import android.database.IContentObserver;
import android.net.Uri;
import android.os.Build;
import android.os.Bundle;
import android.os.Handler;
import android.os.Looper;
import android.os.RemoteCallback;
import android.os.RemoteException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lockstep.sim.link.Call;
import lockstep.sim.link.Reflect;

/** Finds content providers and tells their observers of changes. */
final class Providers implements Service {
  /** The phone's providers, each with the permission that reading it takes. */
  private static final Map<String, String> BUILT_IN =
      Map.ofEntries(
          Map.entry(PlayServices.FONTS, ""),
          Map.entry(Documents.AUTHORITY, ""),
          Map.entry("call_log", "READ_CALL_LOG"),
          Map.entry("com.android.calendar", "READ_CALENDAR"),
          Map.entry("com.android.contacts", "READ_CONTACTS"),
          Map.entry("contacts", "READ_CONTACTS"),
          Map.entry("downloads", ""),
          Map.entry("media", ""),
          Map.entry("mms", "READ_SMS"),
          Map.entry("settings", ""),
          Map.entry("sms", "READ_SMS"),
          Map.entry("user_dictionary", ""));

  private record Observer(Uri uri, boolean descendants, IContentObserver binder) {
    boolean watches(Uri changed) {
      List<String> own = uri.getPathSegments();
      List<String> other = changed.getPathSegments();
      int shared = Math.min(own.size(), other.size());
      return String.valueOf(uri.getAuthority()).equals(changed.getAuthority())
          && own.subList(0, shared).equals(other.subList(0, shared))
          && (descendants || other.size() <= own.size());
    }
  }

  private final SystemServer system;
  private final List<Observer> observers = new ArrayList<>();

  Providers(SystemServer system) {
    this.system = system;
  }

  void processEnded() {
    observers.clear();
  }

  @Override
  public Object answer(Call call) {
    switch (call.name()) {
      case "getContentProvider" -> {
        return holder(call.arg("name"), call.returnType());
      }
      case "getProviderMimeType" -> {
        return typeOf(call.arg(Uri.class));
      }
      case "getProviderMimeTypeAsync", "getMimeTypeFilterAsync" ->
          tellType(call.arg(Uri.class), call.arg(RemoteCallback.class));
      case "registerContentObserver" ->
          observers.add(new Observer(call.arg(0), call.<Boolean>arg(1), call.arg(2)));
      case "unregisterContentObserver" -> observers.removeIf(each -> each.binder == call.arg(0));
      case "notifyChange" -> {
        Uri[] uris = call.args()[0] instanceof Uri one ? new Uri[] {one} : call.arg(0);
        for (Uri uri : uris) {
          notifyChange(uri, call.arg(1), call.<Boolean>arg(2));
        }
      }
      default -> {
        return UNANSWERED;
      }
    }
    return null;
  }

  private void notifyChange(Uri uri, IContentObserver source, boolean tellSource) {
    for (Observer observer : observers) {
      boolean self = observer.binder == source;
      if (observer.watches(uri) && (tellSource || !self)) {
        // An observer without a handler runs the app's code at once, which must not hold our lock.
        new Handler(Looper.getMainLooper()).post(() -> tell(observer, self, uri));
      }
    }
  }

  private static void tell(Observer observer, boolean self, Uri uri) {
    try {
      observer.binder.onChange(self, uri, 0);
    } catch (RemoteException e) {
      throw Reflect.rethrow(e);
    }
  }

  /** The caller waits for this answer in real time. It needs no permission. */
  private void tellType(Uri uri, RemoteCallback callback) {
    Bundle result = new Bundle();
    result.putString(ContentResolver.REMOTE_CALLBACK_RESULT, typeOf(uri));
    callback.sendResult(result);
  }

  /** For a provider that the app's process does not hold yet, and so not one of its own. */
  private String typeOf(Uri uri) {
    String authority = String.valueOf(uri.getAuthority());
    return BUILT_IN.containsKey(authority) ? builtIn(infoOfBuiltIn(authority)).getType(uri) : null;
  }

  private ProviderInfo infoOfBuiltIn(String authority) {
    ProviderInfo info = new ProviderInfo();
    info.authority = info.name = authority;
    info.packageName = "android";
    info.exported = true;
    info.applicationInfo = system.app().application;
    if (authority.equals(Documents.AUTHORITY)) {
      info.grantUriPermissions = true;
      info.readPermission = info.writePermission = Manifest.permission.MANAGE_DOCUMENTS;
    }
    return info;
  }

  private ContentProvider builtIn(ProviderInfo info) {
    ContentProvider provider =
        switch (info.authority) {
          case PlayServices.FONTS -> new FontProvider();
          case Documents.AUTHORITY -> new Documents(system.storage().shared().toFile());
          default -> new BuiltInProvider(system.environment(), system.media());
        };
    provider.attachInfo(system.process().activityThread().getSystemContext(), info);
    return provider;
  }

  /** A holder without a provider makes the app's process create its own. */
  private Object holder(String authority, Class<?> holderType) {
    ProviderInfo info = system.packages().provider(authority);
    ContentProvider builtIn = null;
    if (info == null && BUILT_IN.containsKey(authority)) {
      requirePermission(authority);
      info = infoOfBuiltIn(authority);
      builtIn = builtIn(info);
    }
    if (info == null) {
      return null;
    }
    Object holder = Reflect.create(holderType, info);
    Reflect.set(holder, "provider", builtIn == null ? null : builtIn.getIContentProvider());
    Reflect.set(holder, "noReleaseNeeded", true);
    if (Build.VERSION.SDK_INT >= 31) {
      Reflect.set(holder, "mLocal", builtIn == null);
    }
    return holder;
  }

  private void requirePermission(String authority) {
    String read = "android.permission." + BUILT_IN.get(authority);
    String write = read.replace("READ", "WRITE");
    boolean isPicked = read.endsWith("CONTACTS") && system.environment().hasPickedContact();
    if (!read.endsWith(".")
        && !isPicked
        && !system.permissions().isGranted(read)
        && !system.permissions().isGranted(write)) {
      throw new SecurityException(
          "Permission Denial: opening provider "
              + authority
              + " requires "
              + read
              + " or "
              + write);
    }
  }
}
