package lockstep.sim.system;

import static lockstep.sim.system.SafeParcel.integer;
import static lockstep.sim.system.SafeParcel.listOf;
import static lockstep.sim.system.SafeParcel.object;

import android.location.Location;
import android.os.Binder;
import android.os.IBinder;
import android.os.Parcel;
import android.os.RemoteException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lockstep.dex.Limit;
import lockstep.sim.process.Notes;

/**
 * The location provider of Play services. Its client is part of the app and may be obfuscated, so
 * the two meet in parcels. It announces no features, and clients then keep to the oldest calls,
 * whose numbers are those that microG documents.
 */
final class FusedLocation extends Binder {
  static final String ACTION =
      "com.google.android.location.internal.GoogleLocationManagerService.START";

  private static final String LOCATION = PlayServices.PACKAGE + ".location.";
  private static final String COMMON = PlayServices.PACKAGE + ".common.internal.";

  private static final int GET_SERVICE = 46;

  private static final int LAST_LOCATION = 7;
  private static final int LAST_LOCATION_FOR_PACKAGE = 21;
  private static final int LAST_LOCATION_FOR_TAG = 80;
  private static final int AVAILABILITY = 34;
  private static final int UPDATE_REQUEST = 59;
  private static final int CHECK_SETTINGS = 63;
  private static final int FLUSH = 67;

  // The fields of an update to a request.
  private static final int OPERATION = 1;
  private static final int LISTENER = 3;
  private static final int CALLBACK = 5;
  private static final int WHEN_DONE = 6;
  private static final int BEGIN = 1;

  private static final Consumer<Parcel> PRESENT = integer(1);
  private static final Consumer<Parcel> YES = integer(1);
  private static final Consumer<Parcel> SUCCESS = object(integer(0));

  /** Gives null without a position, and throws without a permission. */
  private final Supplier<Location> fix;

  private FusedLocation(Supplier<Location> fix) {
    this.fix = fix;
    attachInterface(null, LOCATION + "internal.IGoogleLocationManagerService");
  }

  /** What a client binds to. It hands out the provider itself. */
  static IBinder broker(Supplier<Location> fix) {
    return new Binder() {
      {
        // Old levels throw when a binder without a name is asked for its interface.
        attachInterface(null, COMMON + "IGmsServiceBroker");
      }

      @Override
      protected boolean onTransact(int code, Parcel data, Parcel reply, int flags)
          throws RemoteException {
        if (code != GET_SERVICE) {
          return super.onTransact(code, data, reply, flags);
        }
        data.enforceInterface(getInterfaceDescriptor());
        Consumer<Parcel> provider = out -> out.writeStrongBinder(new FusedLocation(fix));
        tell(
            data.readStrongBinder(),
            COMMON + "IGmsCallbacks",
            integer(0).andThen(provider).andThen(integer(0)));
        reply.writeNoException();
        return true;
      }
    };
  }

  @Override
  protected boolean onTransact(int code, Parcel data, Parcel reply, int flags)
      throws RemoteException {
    if (code > LAST_CALL_TRANSACTION) {
      return super.onTransact(code, data, reply, flags);
    }
    data.enforceInterface(getInterfaceDescriptor());
    Consumer<Parcel> result = out -> {};
    switch (code) {
      case LAST_LOCATION, LAST_LOCATION_FOR_PACKAGE, LAST_LOCATION_FOR_TAG ->
          result = fix.get() instanceof Location here ? PRESENT.andThen(of(here)) : integer(0);
      case AVAILABILITY -> result = PRESENT.andThen(availability());
      case UPDATE_REQUEST -> update(argument(data));
      case FLUSH -> reportDone(data.readStrongBinder());
      case CHECK_SETTINGS -> {
        argument(data);
        tell(
            data.readStrongBinder(),
            LOCATION + "internal.ISettingsCallbacks",
            PRESENT.andThen(object(SUCCESS, object(YES, YES, YES, YES, YES, YES))));
      }
      default ->
          Notes.limit(
              Limit.other(
                  "The app asked Play services for a geofence or the like, and gets no answer."));
    }
    if (reply != null) {
      reply.writeNoException();
      result.accept(reply);
    }
    return true;
  }

  private static SafeParcel argument(Parcel data) {
    return data.readInt() == 0 ? null : new SafeParcel(data);
  }

  /** The fourth field is a status, which is below 1000 while there is a position. */
  private Consumer<Parcel> availability() {
    return object(
        integer(0), integer(0), out -> out.writeLong(0), integer(fix.get() == null ? 1000 : 0));
  }

  /** As with the system's own providers, a listener hears the position once. */
  private void update(SafeParcel request) throws RemoteException {
    Location here = request.number(OPERATION) == BEGIN ? fix.get() : null;
    reportDone(request.binder(WHEN_DONE));
    if (here != null) {
      tell(request.binder(LISTENER), LOCATION + "ILocationListener", PRESENT.andThen(of(here)));
      tell(
          request.binder(CALLBACK),
          LOCATION + "ILocationCallback",
          PRESENT.andThen(object(listOf(of(here)))));
    }
  }

  private static void reportDone(IBinder client) throws RemoteException {
    tell(
        client,
        LOCATION + "internal.IFusedLocationProviderCallback",
        PRESENT.andThen(object(SUCCESS)));
  }

  private static Consumer<Parcel> of(Location location) {
    return out -> location.writeToParcel(out, 0);
  }

  /** Calls the first method of a client's interface, if the client gave one. */
  private static void tell(IBinder client, String name, Consumer<Parcel> arguments)
      throws RemoteException {
    if (client != null) {
      Parcel data = Parcel.obtain();
      data.writeInterfaceToken(name);
      arguments.accept(data);
      client.transact(FIRST_CALL_TRANSACTION, data, Parcel.obtain(), 0);
    }
  }
}
