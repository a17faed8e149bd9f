package lockstep.sim.rules;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import lockstep.sim.link.Call;
import lockstep.sim.system.Service;
import lockstep.sim.system.SystemServer;

/**
 * From level 30 the framework asks by id whether a change of behaviour applies to an app. Its jar
 * lists them all, so each one that is checked inside the app's process follows the target SDK.
 */
final class CompatChanges {
  private static final Pattern CHANGE =
      Pattern.compile("<compat-change\\s((?:[^>\"]++|\"[^\"]*+\")*+)>");
  private static final Pattern ATTRIBUTE = Pattern.compile("(\\w+)=\"([^\"]*)\"");

  private final Set<Long> disabled = new HashSet<>();

  /** Android disregards a target above its own level, so {@code target} is the lower of the two. */
  CompatChanges(Path frameworkJar, int target) throws IOException {
    try (var jar = new ZipFile(frameworkJar.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith("_compat_config.xml")) {
          try (InputStream in = jar.getInputStream(entry)) {
            CHANGE
                .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                .results()
                .forEach(change -> read(change.group(1), target));
          }
        }
      }
    }
  }

  private void read(String attributes, int target) {
    var change = new HashMap<String, String>();
    ATTRIBUTE
        .matcher(attributes)
        .results()
        .forEach(pair -> change.put(pair.group(1), pair.group(2)));
    if (Boolean.parseBoolean(change.get("disabled"))
        || target <= Integer.parseInt(change.getOrDefault("enableAfterTargetSdk", "-1"))
        || target < Integer.parseInt(change.getOrDefault("enableSinceTargetSdk", "-1"))) {
      disabled.add(Long.parseLong(change.get("id")));
    }
  }

  void enforce(SystemServer system) {
    system.setDisabledCompatChanges(
        () -> disabled.stream().mapToLong(Long::longValue).sorted().toArray());
    system.binders().serve(this::answer, "IPlatformCompat");
  }

  /** From the app's next process on. */
  void set(long id, boolean isEnabled) {
    if (isEnabled) {
      disabled.remove(id);
    } else {
      disabled.add(id);
    }
  }

  private Object answer(Call call) {
    return call.name().contains("ChangeEnabled")
        ? !disabled.contains(call.<Long>arg(0))
        : Service.UNANSWERED;
  }
}
