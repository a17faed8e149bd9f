package lockstep.instrument;

import java.util.ArrayList;
import java.util.List;
import org.jf.dexlib2.AccessFlags;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.Method;

/** Logs that a method ran, in InstruAPK's line format. */
final class MethodProbe implements Probe {
  record Location(String owner, String name, String parameters) {}

  /** A method's index in the log is its place here, counted from 1. */
  final List<Location> locations = new ArrayList<>();

  private final boolean everyCall;

  MethodProbe(boolean everyCall) {
    this.everyCall = everyCall;
  }

  @Override
  public void plan(ClassDef owner, Method method, Edits edits) {
    String name = method.getName();
    // Accessors and bridges are the compiler's, but a lambda's body is the programmer's.
    boolean generated = name.contains("$") || AccessFlags.BRIDGE.isSet(method.getAccessFlags());
    boolean lambda = name.startsWith("lambda$") || name.contains("$lambda");
    if ((generated && !lambda) || owner.getType().contains("$$")) {
      return;
    }
    String className = Classes.name(owner.getType());
    String parameters = "(" + String.join("", method.getParameterTypes()) + ")";
    locations.add(new Location(className, name, parameters));
    String line =
        String.join(
            ";;",
            String.valueOf(locations.size()),
            className.substring(className.lastIndexOf('.') + 1),
            name,
            parameters,
            AccessFlags.formatAccessFlagsForMethod(method.getAccessFlags()));
    edits.atEntry(everyCall ? "method" : "methodOnce", line);
  }
}
