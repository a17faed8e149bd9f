package lockstep.sim.host;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import lockstep.sim.screen.Conditions;
import lockstep.sim.system.Permissions;

/** The protocol's first line. */
public record Boot(
    int api,
    Path framework,
    List<Path> runtime,
    List<Path> apks,
    String packageName,
    int targetSdk,
    Path folder,
    Path classLists,
    Path apiVersions,
    Permissions.Policy permissions,
    String authority,
    Conditions conditions) {

  static Boot from(JsonObject json) {
    return new Boot(
        json.get("api").getAsInt(),
        path(json.get("framework")),
        paths(json.get("runtime")),
        paths(json.get("apks")),
        json.get("package").getAsString(),
        json.get("target_sdk").getAsInt(),
        path(json.get("folder")),
        path(json.get("class_lists")),
        path(json.get("api_versions")),
        Permissions.Policy.valueOf(json.get("permissions").getAsString().toUpperCase(Locale.ROOT)),
        json.get("authority").isJsonNull() ? null : json.get("authority").getAsString(),
        Conditions.from(json.get("conditions")));
  }

  private static List<Path> paths(JsonElement element) {
    return element.getAsJsonArray().asList().stream().map(Boot::path).toList();
  }

  private static Path path(JsonElement element) {
    return element == null || element.isJsonNull() ? null : Path.of(element.getAsString());
  }
}
