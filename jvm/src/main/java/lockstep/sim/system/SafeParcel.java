package lockstep.sim.system;

import android.os.IBinder;
import android.os.Parcel;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** How Play services write an object: numbered fields, each behind its length. */
final class SafeParcel {
  private static final int OBJECT = 0x4F45;

  /** In the upper half of a header, it says that the length follows. */
  private static final int LONG_FORM = 0xFFFF;

  private final Parcel parcel;
  private final Map<Integer, Integer> starts = new HashMap<>();

  /** Reads the object at the parcel's position. */
  SafeParcel(Parcel parcel) {
    this.parcel = parcel;
    int end = lengthAfter(parcel.readInt()) + parcel.dataPosition();
    while (parcel.dataPosition() < end) {
      int header = parcel.readInt();
      int length = lengthAfter(header);
      if (length > 0) {
        starts.put(header & 0xFFFF, parcel.dataPosition());
      }
      parcel.setDataPosition(parcel.dataPosition() + length);
    }
  }

  private int lengthAfter(int header) {
    return header >>> 16 == LONG_FORM ? parcel.readInt() : header >>> 16;
  }

  int number(int field) {
    return seek(field) ? parcel.readInt() : 0;
  }

  IBinder binder(int field) {
    return seek(field) ? parcel.readStrongBinder() : null;
  }

  private boolean seek(int field) {
    if (starts.containsKey(field)) {
      parcel.setDataPosition(starts.get(field));
    }
    return starts.containsKey(field);
  }

  /** Writes an object whose fields have the numbers 1, 2 and so on. */
  @SafeVarargs
  static Consumer<Parcel> object(Consumer<Parcel>... fields) {
    Consumer<Parcel> all = out -> {};
    for (int index = 0; index < fields.length; index++) {
      all = all.andThen(field(index + 1, fields[index]));
    }
    return field(OBJECT, all);
  }

  static Consumer<Parcel> integer(int value) {
    return out -> out.writeInt(value);
  }

  static Consumer<Parcel> listOf(Consumer<Parcel> only) {
    return integer(1).andThen(behindItsLength(only));
  }

  private static Consumer<Parcel> field(int number, Consumer<Parcel> content) {
    return integer(LONG_FORM << 16 | number).andThen(behindItsLength(content));
  }

  private static Consumer<Parcel> behindItsLength(Consumer<Parcel> content) {
    return out -> {
      out.writeInt(0);
      int start = out.dataPosition();
      content.accept(out);
      int end = out.dataPosition();
      out.setDataPosition(start - Integer.BYTES);
      out.writeInt(end - start);
      out.setDataPosition(end);
    };
  }
}
