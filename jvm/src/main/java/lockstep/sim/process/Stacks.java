package lockstep.sim.process;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import lockstep.dex.ClassState;

/** Reads stack traces, in which the app's frames lie among the framework's, the JDK's and ours. */
final class Stacks {
  private Stacks() {}

  /** Of the class loaders here, only the app's and the JDK's own have no name. */
  static boolean isApp(StackTraceElement frame) {
    return frame.getClassLoaderName() == null && !isJdk(frame);
  }

  static boolean isJdk(StackTraceElement frame) {
    return frame.getModuleName() != null;
  }

  static boolean isHost(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.startsWith("lockstep.sim.")
        || name.startsWith("lockstep.dex.")
        || name.startsWith("org.robolectric.");
  }

  /** For what Android throws on purpose, and would be taken for a mistake of ours. */
  static <T extends Throwable> T asTheFrameworks(T thrown) {
    var frames = Arrays.stream(thrown.getStackTrace()).filter(frame -> !isHost(frame));
    thrown.setStackTrace(frames.toArray(StackTraceElement[]::new));
    return thrown;
  }

  /** Whether the thread is loading, translating or linking, which takes no time on a phone. */
  static boolean isLoading(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      if (frame.getMethodName().equals("loadClass")
          || frame.getClassName().equals("java.lang.invoke.MethodHandleNatives")) {
        return true;
      }
    }
    return false;
  }

  /** The frames that a phone would show, each as Android prints it after "at". */
  static List<String> asOnPhone(StackTraceElement[] stack) {
    List<String> lines = new ArrayList<>();
    for (StackTraceElement frame : stack) {
      String type = frame.getClassName();
      String method = frame.getMethodName();
      if (method.startsWith("$$robo$$")) {
        String prefix = "$$robo$$" + type.replace('.', '_').replace('$', '_') + "$";
        method = method.startsWith(prefix) ? method.substring(prefix.length()) : method;
      } else if (frame.getLineNumber() < 0 && "framework".equals(frame.getClassLoaderName())) {
        continue;
      }
      if (isHost(frame)
          // Ours, which calls the app's own initializer.
          || isApp(frame) && method.equals("<clinit>") && frame.getLineNumber() < 0
          || type.startsWith("jdk.")
          || type.matches("java\\.lang\\.(invoke|reflect)\\..*")) {
        continue;
      }
      method = method.replace("__constructor__", "<init>");
      method = method.replace("__staticInitializer__", "<clinit>");
      method = method.equals(ClassState.INITIALIZER) ? "<clinit>" : method;
      lines.add(type + "." + method + "(" + place(frame) + ")");
    }
    return lines;
  }

  private static String place(StackTraceElement frame) {
    if (frame.isNativeMethod()) {
      return "Native Method";
    }
    String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
    return frame.getLineNumber() < 0 ? file : file + ":" + frame.getLineNumber();
  }
}
