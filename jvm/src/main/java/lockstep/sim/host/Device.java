package lockstep.sim.host;

import android.content.Intent;
import android.graphics.Rect;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import lockstep.dex.AppCode;
import lockstep.dex.Dialects;
import lockstep.dex.Guards;
import lockstep.sim.link.Channel;
import lockstep.sim.link.FrameworkLoader;
import lockstep.sim.link.Preloader;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.AppProcess;
import lockstep.sim.process.Clock;
import lockstep.sim.process.DeviceRoot;
import lockstep.sim.process.Network;
import lockstep.sim.process.Notes;
import lockstep.sim.process.Scheduler;
import lockstep.sim.rules.PlatformRules;
import lockstep.sim.screen.Frames;
import lockstep.sim.screen.Hierarchy;
import lockstep.sim.screen.Input;
import lockstep.sim.screen.Keyboard;
import lockstep.sim.screen.Painter;
import lockstep.sim.system.ActivityRecord;
import lockstep.sim.system.Connectivity;
import lockstep.sim.system.SystemServer;

/**
 * The simulated phone with its one app: puts the parts together, and runs them until they settle.
 */
final class Device {
  /** How far ahead an observation looks for delayed work. */
  static final int LOOK_AHEAD_MS = 1000;

  private static final int EXTRA_LOOK_MS = 500;
  private static final int MOST_EXTRA_LOOKS = 4;

  final Boot boot;
  final AppProcess process;
  final SystemServer system;
  final Input input;
  final PlatformRules rules;

  private final Scheduler scheduler;
  private final Frames frames;
  private final Painter painter;
  private final BlankViews blankViews;
  private final Preloader preloader;

  /** The process has died since the last observation. */
  private boolean died;

  private String lastActivity;
  private Long startupMs;
  private long startedAt;

  Device(Boot boot, Channel channel, Runnable onUnkillable) throws IOException {
    this.boot = boot;
    Supplier<AppCode> code = Preloader.meanwhile(() -> codeOf(boot), AppCode::warmUp);
    Framework.link(boot);

    // Hooks are registered here, before the classes that they change are loaded.
    process = new AppProcess(boot.packageName());
    scheduler = process.scheduler();
    system = new SystemServer(process);
    frames = new Frames();
    painter = new Painter(system);
    input = new Input(system);
    Keyboard.hook(() -> system.windows().keyboard());
    blankViews = new BlankViews(process);
    Network network = new Network(channel);
    if (boot.authority() != null) {
      network.goOnline(boot.authority(), boot.folder().resolve("trusted.jks"));
    }
    Connectivity.register(system, network.isOnline());
    Patches.register();
    Natives.register();
    Themes.register();
    StrictModes.register();
    Dialects.refusesIndexZero = Math.min(boot.api(), boot.targetSdk()) >= 35;
    rules = new PlatformRules(boot.api(), boot.targetSdk(), boot.framework());

    FrameworkLoader framework = (FrameworkLoader) getClass().getClassLoader();
    preloader = new Preloader(framework, boot.classLists(), boot.folder().resolve("classes"));
    preloader.start();
    Framework.start(boot);
    Clock.setZone(boot.conditions().zone());
    process.prepare(this::topComponent, onUnkillable);

    system.startDisplay(boot.conditions(), boot.targetSdk());
    process.asSystem(
        () -> {
          system.install(boot.apks(), boot.targetSdk(), DeviceRoot.DATA, boot.permissions());
          system.setOnline(network.isOnline());
          rules.enforce(system, network);
        });
    system.setCode(code.get());
  }

  private static AppCode codeOf(Boot boot) throws IOException {
    return new AppCode(boot.apks(), boot.framework(), boot.api(), boot.apiVersions());
  }

  /** Runs something that reaches the app's code, and deals with the process's end if that comes. */
  void act(Runnable action) {
    frames.restart();
    try {
      action.run();
    } catch (Throwable thrown) {
      if (!process.isRunning()) {
        throw Reflect.rethrow(thrown);
      }
      process.uncaught(Thread.currentThread(), thrown);
    }
    if (process.isEnding()) {
      lastActivity = topActivity();
      died = true;
      reap();
    }
  }

  private void reap() {
    process.reap();
    system.processEnded();
    blankViews.processEnded();
  }

  void start(Intent intent) {
    if (!process.isRunning()) {
      startedAt = System.nanoTime();
      startupMs = null;
    }
    if (!system.activities().startFromOutside(intent)) {
      throw new IllegalArgumentException("no activity of the app takes " + intent);
    }
    act(() -> scheduler.runFor(0));
  }

  /** Ends the process, and leaves what the system keeps for the app. */
  void kill() {
    if (process.isRunning()) {
      process.kill();
      reap();
    }
    died = false;
    Notes.forgetDeath();
  }

  void stop() {
    kill();
    system.forceStopped();
  }

  boolean hasDied() {
    return died;
  }

  /** Nothing may start the app again before its death has been observed. */
  void actIfAlive(Runnable action) {
    if (!died) {
      act(action);
    }
  }

  void clear() {
    stop();
    system.clearData();
    Clock.restart();
  }

  void suspendRules(List<String> names) throws IOException {
    stop();
    boolean hadApacheHttp = Guards.hasApacheHttp;
    rules.suspend(names);
    // Which classes exist is settled as the app's code is linked.
    if (Guards.hasApacheHttp != hadApacheHttp) {
      system.setCode(codeOf(boot));
    }
  }

  /** After another host has used the folder. */
  void resume() {
    system.takeOverFolder();
    Clock.restart();
  }

  void pass(long ms) {
    actIfAlive(() -> scheduler.runFor(ms));
  }

  JsonObject observe() {
    Observation observation = new Observation(this);
    actIfAlive(() -> settle(observation));
    if (died) {
      died = false;
      return observation.ofDeath(lastActivity, false);
    }
    if (startupMs == null && process.isRunning()) {
      startupMs = (System.nanoTime() - startedAt) / Clock.NANOS_PER_MS;
      preloader.record();
    }
    return observation.ofScreen(system.stack().top());
  }

  /**
   * Looks a fixed time ahead, so that devices' clocks stay together. If something is still moving
   * then, it looks further until the tree stands still.
   */
  private void settle(Observation observation) {
    scheduler.runFor(LOOK_AHEAD_MS - EXTRA_LOOK_MS / 2);
    int changes = system.lifecycle().changes();
    scheduler.runFor(EXTRA_LOOK_MS / 2);
    boolean moving = frames.areRunning() || changes != system.lifecycle().changes();
    readTree(observation);
    for (int look = 0; moving && look < MOST_EXTRA_LOOKS; look++) {
      String before = observation.hierarchy;
      scheduler.runFor(EXTRA_LOOK_MS);
      readTree(observation);
      moving = !before.equals(observation.hierarchy);
    }
    observation.settled = !moving;
    rules.inspect(system);
    system.lookForEffects();
    blankViews.noteThoseOnScreen();
  }

  private void readTree(Observation observation) {
    scheduler.watched(() -> observation.hierarchy = Hierarchy.dump(system));
  }

  /** Returns the size of the picture, which is in the file. */
  Rect screenshot() {
    Runnable paint = () -> painter.screenshot(boot.folder().resolve("screen.rgba"));
    act(() -> scheduler.watched(paint));
    // Drawing may have crashed the app, and then it is the home screen that shows.
    paint.run();
    return system.display().bounds();
  }

  Long startupMs() {
    return startupMs;
  }

  /** The app's activity that is on top or opening, or else the one that was there last. */
  String topActivity() {
    return system.stack().all().reversed().stream()
        .filter(record -> record.outside() == null)
        .map(ActivityRecord::className)
        .findFirst()
        .orElse(null);
  }

  private String topComponent() {
    return boot.packageName() + "/" + topActivity();
  }
}
