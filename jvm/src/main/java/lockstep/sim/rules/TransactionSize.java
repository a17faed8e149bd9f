package lockstep.sim.rules;

import android.content.Intent;
import android.os.Bundle;
import android.os.Parcel;
import android.os.Parcelable;
import android.os.TransactionTooLargeException;
import lockstep.sim.link.Call;

/** The kernel's buffer for a process's binder calls, as ProcessState sizes it. */
final class TransactionSize extends Rule {
  private static final int BUFFER_BYTES = (1 << 20) - 2 * 4096;

  TransactionSize() {
    super(
        "transaction-size",
        Range.from(1, ANY_TARGET),
        "An intent of 1 MB, or saved state of half that, does not fit into a Binder transaction,"
            + " which throws TransactionTooLargeException.",
        "Keep large data in a file, a database or a ViewModel, and pass only its key.");
  }

  @Override
  void enforce() {
    intercept(
        this::check,
        "activityStopped",
        "startActivity",
        "finishActivity",
        "startService",
        "broadcastIntent",
        "broadcastIntentWithFeature");
  }

  private Object check(Call call) throws Throwable {
    boolean isState = call.name().equals("activityStopped");
    Parcel parcel = Parcel.obtain();
    try {
      // The options of a start may hold pictures, which travel in shared memory.
      Parcelable data = isState ? call.arg(Bundle.class) : call.arg(Intent.class);
      if (data != null) {
        data.writeToParcel(parcel, 0);
      }
      // Saved state goes in a one-way call, and those have half of the buffer.
      if (parcel.dataSize() > (isState ? BUFFER_BYTES / 2 : BUFFER_BYTES)) {
        report();
        throw new TransactionTooLargeException("data parcel size " + parcel.dataSize() + " bytes");
      }
    } finally {
      parcel.recycle();
    }
    return call.proceed();
  }
}
