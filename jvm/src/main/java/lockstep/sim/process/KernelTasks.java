package lockstep.sim.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Asks Linux which of our threads could run. The JVM reports a thread that has just been woken as
 * waiting until it gets a processor, which on a busy machine is long enough to miss its work. Where
 * there is no /proc, this finds none.
 */
final class KernelTasks {
  private static final File TASKS = new File("/proc/self/task");
  private static final List<String> NOT_THE_APPS =
      List.of("(C1 Compiler", "(C2 Compiler", "(RenderThread", "(hwuiTask");

  private final Set<String> ignored = new HashSet<>(list());
  private final Map<String, RandomAccessFile> watched = new HashMap<>();
  private final byte[] buffer = new byte[64];

  private static List<String> list() {
    String[] ids = TASKS.list();
    return ids == null ? List.of() : List.of(ids);
  }

  /** Looks for threads that have started since the last call. */
  void refresh() {
    List<String> ids = list();
    ignored.retainAll(ids);
    for (String id : ids) {
      if (!ignored.contains(id) && !watched.containsKey(id)) {
        try {
          watched.put(id, new RandomAccessFile(new File(TASKS, id + "/stat"), "r"));
        } catch (IOException ended) {
          ignored.add(id);
        }
      }
    }
  }

  /** The id of a thread that is running or ready to, or null. */
  String runnable() {
    for (String id : List.copyOf(watched.keySet())) {
      try {
        RandomAccessFile file = watched.get(id);
        file.seek(0);
        String stat = new String(buffer, 0, Math.max(0, file.read(buffer)), ISO_8859_1);
        if (stat.isEmpty() || NOT_THE_APPS.stream().anyMatch(stat::contains)) {
          ignore(id);
        } else if (stat.startsWith(") R", stat.lastIndexOf(')'))) {
          return id;
        }
      } catch (IOException ended) {
        ignore(id);
      }
    }
    return null;
  }

  void ignore(String id) {
    ignored.add(id);
    try {
      watched.remove(id).close();
    } catch (IOException alreadyGone) {
      // Nothing was written, so nothing is lost.
    }
  }
}
