package lockstep.instrument;

import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.Method;

/** One kind of probe. It is shown every method with code in the chosen classes. */
interface Probe {
  void plan(ClassDef owner, Method method, Edits edits);
}
