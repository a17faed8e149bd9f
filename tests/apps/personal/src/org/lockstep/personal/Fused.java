package org.lockstep.personal;

import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.ServiceConnection;
import android.content.pm.PackageManager;
import android.location.Location;
import android.os.Binder;
import android.os.IBinder;
import android.os.Parcel;
import android.os.RemoteException;

/** Asks Play services for the position, with the steps that their client library takes. */
final class Fused extends Thread implements ServiceConnection {
  private static final String PLAY = "com.google.android.gms";
  private static final String PROVIDER = PLAY + ".location.internal.IGoogleLocationManagerService";
  private final Home home;

  Fused(Home home) {
    super("GoogleApiHandler");
    this.home = home;
  }

  @Override
  public void run() {
    try {
      home.getPackageManager().getPackageInfo("com.android.vending", 0);
      home.getPackageManager().getPackageInfo(PLAY, 0);
    } catch (PackageManager.NameNotFoundException absent) {
      return;
    }
    String action = "com.google.android.location.internal.GoogleLocationManagerService.START";
    home.bindService(new Intent(action).setPackage(PLAY), this, Context.BIND_AUTO_CREATE);
  }

  @Override
  public void onServiceConnected(ComponentName name, IBinder broker) {
    String expected = PLAY + ".common.internal.IGmsServiceBroker";
    if (!expected.equals(((Binder) broker).getInterfaceDescriptor())) {
      throw new IllegalStateException("The service is no broker");
    }
    Parcel data = addressedTo(expected);
    data.writeStrongBinder(
        new Binder() {
          @Override
          protected boolean onTransact(int code, Parcel data, Parcel reply, int flags) {
            data.enforceInterface(PLAY + ".common.internal.IGmsCallbacks");
            data.readInt();
            ask(data.readStrongBinder());
            return true;
          }
        });
    call(broker, 46, data);
  }

  private void ask(IBinder provider) {
    final Location last = locationIn(call(provider, 7, addressedTo(PROVIDER)));
    Parcel data = addressedTo(PROVIDER);
    data.writeInt(1);
    int object = open(data, 0x4F45);
    data.writeInt(4 << 16 | 1);
    data.writeInt(1);
    int listener = open(data, 3);
    data.writeStrongBinder(
        new Binder() {
          @Override
          protected boolean onTransact(int code, Parcel data, Parcel reply, int flags) {
            data.enforceInterface(PLAY + ".location.ILocationListener");
            home.show("Fused " + last.getLatitude() + ", " + locationIn(data).getLongitude());
            return true;
          }
        });
    close(data, listener);
    close(data, object);
    call(provider, 59, data);
  }

  @Override
  public void onServiceDisconnected(ComponentName name) {}

  private static int open(Parcel data, int field) {
    data.writeInt(0xFFFF0000 | field);
    data.writeInt(0);
    return data.dataPosition();
  }

  private static void close(Parcel data, int start) {
    int end = data.dataPosition();
    data.setDataPosition(start - 4);
    data.writeInt(end - start);
    data.setDataPosition(end);
  }

  private static Location locationIn(Parcel parcel) {
    return parcel.readInt() == 0 ? null : Location.CREATOR.createFromParcel(parcel);
  }

  private static Parcel addressedTo(String name) {
    Parcel data = Parcel.obtain();
    data.writeInterfaceToken(name);
    return data;
  }

  private static Parcel call(IBinder binder, int code, Parcel data) {
    Parcel reply = Parcel.obtain();
    try {
      binder.transact(code, data, reply, 0);
    } catch (RemoteException e) {
      throw new IllegalStateException(e);
    }
    reply.readException();
    return reply;
  }
}
