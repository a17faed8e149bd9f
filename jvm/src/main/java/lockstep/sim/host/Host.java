package lockstep.sim.host;

import android.content.Intent;
import android.graphics.Point;
import android.graphics.Rect;
import android.net.Uri;
import android.os.Build;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.Optional;
import lockstep.sim.link.Channel;
import lockstep.sim.process.Notes;
import lockstep.sim.screen.Conditions;
import lockstep.sim.system.Importance.Occasion;
import lockstep.sim.system.InstallRefused;

/** Serves the protocol's requests, on the thread that is also the app's main thread. */
public final class Host {
  /** Time enough to recreate an activity, so that two changes in a row are not merged. */
  private static final int CONFIGURE_MS = 200;

  private final Channel channel;
  private Device device;
  private volatile JsonObject request;

  private Host(Channel channel) {
    this.channel = channel;
  }

  /** Boots the device that {@code boot} describes, and serves it for as long as the JVM lives. */
  public static void serve(JsonObject boot, Channel channel) throws IOException {
    Host host = new Host(channel);
    channel.answer(host.boot(Boot.from(boot)));
    while (true) {
      try {
        host.request = channel.next();
        channel.answer(host.handle(host.request));
      } catch (RuntimeException | Error failure) {
        channel.fail(failure);
      }
    }
  }

  private JsonObject boot(Boot boot) throws IOException {
    JsonObject greeting = new JsonObject();
    try {
      device = new Device(boot, channel, this::serveWithoutMainThread);
    } catch (InstallRefused refusal) {
      greeting.addProperty("refused", refusal.getMessage());
      greeting.add("rules", Observation.rules(Notes.take()));
      return greeting;
    }
    greeting.addProperty("release", Build.VERSION.RELEASE);
    greeting.addProperty("model", Framework.MODEL);
    greeting.addProperty("pixels", boot.api() >= 26);
    greeting.add("switchable_rules", Observation.strings(device.rules.switchable()));
    return greeting;
  }

  private JsonObject handle(JsonObject json) throws IOException {
    String op = json.get("op").getAsString();
    switch (op) {
      case "start" -> device.start(intent(json.getAsJsonObject("intent")));
      case "broadcast" -> {
        Intent intent =
            intent(json.getAsJsonObject("intent")).setPackage(device.boot.packageName());
        device.system.importance().note(Occasion.OUTSIDE);
        device.act(() -> device.system.broadcasts().send(intent));
      }
      case "enter" -> new Entries(device).enter(json.getAsJsonObject("entry"));
      case "kill_in_background" -> new Entries(device).killInBackground();
      case "answer" -> device.act(device.system.activities()::answerStandIn);
      case "action_key" -> device.act(() -> device.input.pressActionKey(point(json)));
      case "custom_action" ->
          device.act(() -> device.input.customAction(point(json), json.get("label").getAsString()));
      case "stop" -> device.stop();
      case "suspend_rules" ->
          device.suspendRules(
              json.getAsJsonArray("names").asList().stream()
                  .map(JsonElement::getAsString)
                  .toList());
      case "resume" -> device.resume();
      case "clear" -> device.clear();
      case "tap", "long_tap" ->
          device.act(() -> device.input.tap(point(json), op.equals("long_tap")));
      case "swipe" -> {
        Point from = point(json.getAsJsonArray("from"));
        Point to = point(json.getAsJsonArray("to"));
        boolean fling = optional(json, "fling").map(JsonElement::getAsBoolean).orElse(false);
        device.act(() -> device.input.swipe(from, to, fling));
      }
      case "set_text" ->
          device.act(() -> device.input.setText(point(json), json.get("text").getAsString()));
      case "key" -> device.act(() -> device.input.key(json.get("code").getAsInt()));
      case "hide_keyboard" -> device.system.windows().keyboard().hide();
      case "configure" -> {
        Conditions conditions = Conditions.from(json.get("conditions"));
        device.act(() -> device.system.configure(conditions));
        device.pass(CONFIGURE_MS);
      }
      case "seed_environment" -> device.system.seedEnvironment(json.getAsJsonArray("items"));
      case "wait" -> device.pass(json.get("ms").getAsLong());
      case "observe" -> {
        return device.observe();
      }
      case "screenshot" -> {
        return size(device.screenshot());
      }
      case "resources" -> {
        return resources();
      }
      case "stored_data" -> {
        return StoredData.in(device.system.storage().appData());
      }
      default -> throw new IllegalArgumentException("unknown op: " + op);
    }
    return new JsonObject();
  }

  /** The main thread is stuck beyond our reach, so another tells of the death and ends the JVM. */
  private void serveWithoutMainThread() {
    while (!request.get("op").getAsString().equals("observe")) {
      channel.answer(new JsonObject());
      request = channel.next();
    }
    channel.answer(new Observation(device).ofDeath(device.topActivity(), true));
    Runtime.getRuntime().halt(0);
  }

  private JsonObject resources() {
    JsonObject json = new JsonObject();
    // The JVM's heap also holds the framework and the simulator, so it says little about the app.
    json.addProperty("memory_kb", (Long) null);
    json.addProperty("cpu_ms", device.process.isRunning() ? device.process.cpuMillis() : null);
    json.addProperty("startup_ms", device.startupMs());
    return json;
  }

  private static JsonObject size(Rect bounds) {
    JsonObject json = new JsonObject();
    json.addProperty("width", bounds.width());
    json.addProperty("height", bounds.height());
    return json;
  }

  private Intent intent(JsonObject json) {
    Intent intent = new Intent(text(json, "action"));
    String data = text(json, "data");
    intent.setDataAndType(data == null ? null : Uri.parse(data), text(json, "type"));
    if (text(json, "component") != null) {
      intent.setClassName(device.boot.packageName(), text(json, "component"));
    }
    optional(json, "categories")
        .ifPresent(
            all -> all.getAsJsonArray().forEach(each -> intent.addCategory(each.getAsString())));
    optional(json, "extras")
        .ifPresent(
            all ->
                all.getAsJsonObject()
                    .asMap()
                    .forEach((name, value) -> intent.putExtra(name, value.getAsString())));
    return intent;
  }

  private static Point point(JsonObject json) {
    return new Point(json.get("x").getAsInt(), json.get("y").getAsInt());
  }

  private static Point point(JsonArray pair) {
    return new Point(pair.get(0).getAsInt(), pair.get(1).getAsInt());
  }

  private static String text(JsonObject json, String name) {
    return optional(json, name).map(JsonElement::getAsString).orElse(null);
  }

  private static Optional<JsonElement> optional(JsonObject json, String name) {
    return Optional.ofNullable(json.get(name)).filter(value -> !value.isJsonNull());
  }
}
