package lockstep.sim.process;

import android.app.ActivityThread;
import android.app.IApplicationThread;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lockstep.dex.AppCode;
import lockstep.dex.AppLoader;
import lockstep.dex.Limit;
import lockstep.dex.ProcessHooks;
import lockstep.dex.ProcessKilled;
import lockstep.sim.link.AppThreadGroup;
import lockstep.sim.link.Arguments;
import lockstep.sim.link.Call;
import lockstep.sim.link.Channel;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.Reflect;

/**
 * The app's process, one life after another inside one JVM. Any thread may end it; the main thread
 * then unwinds with {@link ProcessKilled} and calls {@link #reap}.
 */
public final class AppProcess {
  public static final int UID = 10123;

  private static final int FIRST_PID = 4000;
  private static final String PRIORITIES = "??VDIWEF";

  /** A loop that waits for the clock to move would never end, so this many readings move it. */
  private static final int READINGS_BEFORE_SPIN = 50_000;

  private static final int READINGS_PER_MS = 100;
  private static final int CRASH_RESERVE_BYTES = 8 << 20;

  private final String packageName;
  private final Thread mainThread = Thread.currentThread();
  private final AppThreads threads = new AppThreads();
  private final Watchdog watchdog = new Watchdog(this, threads);
  private final Loopers loopers = new Loopers(this::idleInNestedLoop);
  private final Scheduler scheduler = new Scheduler(this, loopers, threads, watchdog);
  private final Zygote zygote = new Zygote();
  private final Bitmaps bitmaps = new Bitmaps();

  private Supplier<String> topComponent;
  private Consumer<Throwable> onCrash = thrown -> {};
  private volatile AppLoader loader;

  /** That of the last process, if the next can use its classes. */
  private AppLoader spareLoader;

  private volatile boolean ending;
  private volatile int pid = FIRST_PID;
  private ActivityThread activityThread;

  /** Given up when the app has filled the heap, so that there is room to tell of it. */
  private volatile byte[] crashReserve;

  private long cpuAtStart;
  private long lastReading;
  private int readings;

  /** Registers hooks, so it must be made before the framework starts. */
  public AppProcess(String packageName) {
    this.packageName = packageName;
    Hooks.on("android.os.Process", "myPid", call -> pid);
    Hooks.on("android.os.Process", "myTid", call -> tid());
    Hooks.answer("android.os.Process", "myUid", UID);
    Hooks.answer("android.os.Process", "myProcessName", packageName);
    Hooks.on("android.util.Log", "println_native", this::println);
    Hooks.on("android.util.Log", "isLoggable", call -> call.<Integer>arg(1) >= 4);
    Hooks.answer("android.util.Log", "logger_entry_max_payload_native", Logcat.PAYLOAD);
    Hooks.on("android.app.LoadedApk", "createOrUpdateClassLoaderLocked", this::giveLoader);
    Hooks.on("android.app.LoadedApk", "getClassLoader", AppProcess::hideHostLoader);
    hookTime();
  }

  private void hookTime() {
    String clock = "android.os.SystemClock";
    for (String method : new String[] {"uptimeMillis", "elapsedRealtime"}) {
      Hooks.on(clock, method, call -> readClock());
    }
    for (String method : new String[] {"uptimeNanos", "elapsedRealtimeNanos"}) {
      Hooks.on(clock, method, call -> readClock() * Clock.NANOS_PER_MS);
    }
    Hooks.on(clock, "currentThreadTimeMillis", call -> Clock.sinceStart());
    Hooks.on(clock, "sleep", this::sleepUninterruptibly);
    Hooks.on("java.lang.System", "nanoTime", call -> Clock.uptime() * Clock.NANOS_PER_MS);
    Hooks.on("java.lang.System", "currentTimeMillis", call -> Clock.date());
  }

  /**
   * Readies the framework for a first process.
   *
   * @param topComponent names the activity that an ANR is logged against
   * @param onUnkillable runs on another thread if the main one outlasts its process
   */
  public void prepare(Supplier<String> topComponent, Runnable onUnkillable) {
    this.topComponent = topComponent;
    ((AppThreadGroup) mainThread.getThreadGroup()).onUncaught(this::uncaught);
    watchdog.start(onUnkillable);
    zygote.prepareFirst();
  }

  /** The listener sees each throwable that ends the process through the app's own fault. */
  public void onCrash(Consumer<Throwable> listener) {
    onCrash = listener;
  }

  public String packageName() {
    return packageName;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public boolean isRunning() {
    return loader != null;
  }

  public boolean isEnding() {
    return ending;
  }

  /** The running process's id, or else the last one's. */
  public int pid() {
    return pid;
  }

  public ActivityThread activityThread() {
    return activityThread;
  }

  public long cpuMillis() {
    long nanos = threads.cpuNanos(mainThread) - cpuAtStart;
    return (nanos + threads.all().stream().mapToLong(threads::cpuNanos).sum()) / Clock.NANOS_PER_MS;
  }

  /** Runs work that needs an application, as the system server has one, before the app has. */
  public void asSystem(Runnable work) {
    ActivityThread system = Reflect.create(ActivityThread.class);
    zygote.attach(system);
    Reflect.callNamed(system, "attach", Arguments.of("system", true));
    try {
      work.run();
    } finally {
      zygote.prepareNext();
    }
  }

  /** What ActivityThread.main does. The system server goes on through the returned interface. */
  public IApplicationThread start(AppCode code) {
    pid++;
    cpuAtStart = threads.cpuNanos(mainThread);
    crashReserve = new byte[CRASH_RESERVE_BYTES];
    threads.limitThoseStartedFromHere();
    Limits.processStarted(code::hasNativeLibraries);
    loader =
        spareLoader != null && spareLoader.loads(code)
            ? spareLoader
            : code.newLoader(getClass().getClassLoader(), new CallsFromApp());
    loader.revive();
    Logcat.system('I', "ActivityManager", "Start proc " + pid + ":" + packageName + "/u0a123");
    System.setOut(Logcat.stream(line -> print('I', "System.out", line)));
    System.setErr(Logcat.stream(line -> print('W', "System.err", line)));
    Thread.setDefaultUncaughtExceptionHandler(this::uncaught);
    activityThread = Reflect.create(ActivityThread.class);
    zygote.attach(activityThread);
    Reflect.callNamed(activityThread, "attach", Arguments.of("system", false));
    return Reflect.get(activityThread, "mAppThread");
  }

  /** Ends the process as an uncaught exception does on a phone, unless it is ending already. */
  public void uncaught(Thread thread, Throwable thrown) {
    if (thrown instanceof ProcessKilled || ending || threads.isAbandoned(thread)) {
      return;
    }
    crashReserve = null;
    Crash crash = Crash.of(thrown);
    if (crash.limit().isPresent()) {
      thrown.printStackTrace(Channel.DIAGNOSTICS);
      endByLimit(crash.limit().get());
      return;
    }
    onCrash.accept(thrown);
    endByCrash(thread, crash.trace());
  }

  private void endByCrash(Thread thread, String trace) {
    String head = "FATAL EXCEPTION: %s\nProcess: %s, PID: %s\n";
    String report = head.formatted(thread.getName(), packageName, pid) + trace;
    int tid = tid();
    end(() -> Logcat.report(pid, tid, "AndroidRuntime", report));
  }

  void notResponding(StackTraceElement[] stack) {
    if (Arrays.stream(stack).noneMatch(Stacks::isApp)) {
      endByLimit(Limit.other("The framework stopped responding outside the app's code."));
      return;
    }
    String head = "ANR in %s (%s)\nPID: %s\nReason: Input dispatching timed out\n";
    String report = head.formatted(packageName, topComponent.get(), pid) + Crash.frames(stack);
    end(() -> Logcat.report(Logcat.SYSTEM_PID, Logcat.SYSTEM_PID, "ActivityManager", report));
  }

  /** Ends the process without a report, as a force-stop or the app's own exit does. */
  public void kill() {
    end(() -> {});
  }

  /** Ends the process for something that the simulator lacks. */
  public void endByLimit(Limit limit) {
    end(() -> Notes.fatal(limit));
  }

  private synchronized void end(Runnable report) {
    if (loader != null && !ending) {
      report.run();
      ending = true;
      loader.kill();
    }
  }

  void throwIfEnding() {
    if (ending) {
      throw new ProcessKilled();
    }
  }

  /** Clears up after the process that has ended, and readies the framework for the next. */
  public void reap() {
    loopers.killAll();
    spareLoader = threads.endAll() && loader.clear() ? loader : null;
    Clock.cancelAlarms();
    Logcat.system('I', "ActivityManager", "Process " + packageName + " (pid " + pid + ") has died");
    activityThread = null;
    crashReserve = null;
    loader = null;
    zygote.prepareNext();
    bitmaps.processEnded();
    ending = false;
  }

  private int tid() {
    Thread thread = Thread.currentThread();
    return thread == mainThread
        ? pid
        : pid + 1000 + Math.floorMod(thread.getName().hashCode(), 9000);
  }

  private Object println(Call call) {
    String message = call.arg(3);
    if (message == null) {
      throw Stacks.asTheFrameworks(new NullPointerException("println needs a message"));
    }
    char priority = PRIORITIES.charAt(Math.clamp(call.<Integer>arg(1), 2, 7));
    log(priority, String.valueOf(call.<Object>arg(2)), message);
    return message.length();
  }

  private void print(char priority, String stream, String line) {
    if (!AppLog.isHostPrinting()) {
      log(priority, stream, line);
    }
  }

  private void log(char priority, String tag, String message) {
    if (isRunning() && !ending) {
      AppLog.write(pid, tid(), priority, Logcat.cut(tag), Logcat.cut(message));
    }
  }

  private Object giveLoader(Call call) {
    Object apk = call.self();
    if (Reflect.get(apk, "mClassLoader") == null) {
      boolean own = packageName.equals(Reflect.get(apk, "mPackageName"));
      ClassLoader classes = own ? loader : getClass().getClassLoader();
      Reflect.set(apk, "mClassLoader", classes);
      if (Reflect.has(apk, "mDefaultClassLoader")) {
        Reflect.set(apk, "mDefaultClassLoader", classes);
      }
      if (Reflect.has(apk, "mAppComponentFactory")) {
        Object info = Reflect.get(apk, "mApplicationInfo");
        Reflect.set(
            apk, "mAppComponentFactory", Reflect.call(apk, "createAppFactory", info, classes));
      }
    }
    return null;
  }

  /** The system's own package gets the system class loader, which here is the host's. */
  private static Object hideHostLoader(Call call) throws Throwable {
    Object found = call.proceed();
    return found == ClassLoader.getSystemClassLoader() ? AppProcess.class.getClassLoader() : found;
  }

  private long readClock() {
    long now = Clock.uptime();
    if (Thread.currentThread() == mainThread) {
      readings = now == lastReading ? readings + 1 : 0;
      if (readings > READINGS_BEFORE_SPIN) {
        readings -= READINGS_PER_MS;
        Clock.advanceTo(++now);
        watchdog.checkDeviceTime();
      }
      lastReading = now;
    }
    return now;
  }

  private Object sleepUninterruptibly(Call call) {
    long until = Clock.uptime() + call.<Long>arg(0);
    boolean interrupted = false;
    while (!sleepUntil(until)) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  /** Returns false if the thread was interrupted first. */
  private boolean sleepUntil(long until) {
    int own = pid;
    while (true) {
      if (ending || loader == null || pid != own) {
        throw new ProcessKilled();
      }
      if (Thread.interrupted()) {
        return false;
      }
      if (Clock.uptime() >= until) {
        return true;
      }
      if (Thread.currentThread() == mainThread) {
        scheduler.sleepOnMain(until);
      } else {
        Clock.parkUntil(until);
      }
    }
  }

  private void idleInNestedLoop() {
    String limit =
        "The app runs a message loop of its own on the main thread, which is not simulated.";
    endByLimit(Limit.other(limit));
    throw new ProcessKilled();
  }

  private final class CallsFromApp implements ProcessHooks {
    @Override
    public long currentTimeMillis() {
      readClock();
      return Clock.date();
    }

    @Override
    public long nanoTime() {
      return readClock() * Clock.NANOS_PER_MS;
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
      if (!sleepUntil(Clock.after(nanos))) {
        throw new InterruptedException();
      }
    }

    @Override
    public void park(long nanos) {
      Clock.parkUntil(Clock.after(nanos));
    }

    @Override
    public void after(long nanos, Runnable work) {
      Clock.setAlarm(Clock.after(nanos), work);
    }

    @Override
    public void willUse(String className) {
      zygote.cryptography.prepareFor(className);
      Network.noteIfUnanswered(className);
    }

    @Override
    public String storage() {
      return DeviceRoot.DATA.toString();
    }

    @Override
    public String asKnownToApp(String canonicalPath) {
      return DeviceRoot.asKnownToApp(canonicalPath);
    }

    @Override
    public Error nativeCalled(String method) {
      return Limits.nativeCalled(method);
    }

    @Override
    public RuntimeException loaderCast() {
      return Limits.loaderCast();
    }

    /** To a user, an exit with a failure status is a crash without the dialog. */
    @Override
    public void exit(int status) {
      if (status == 0) {
        kill();
      } else {
        String headline = "FailureExit: the app ended its own process with status " + status;
        endByCrash(
            Thread.currentThread(),
            headline + "\n" + Crash.frames(new Throwable().getStackTrace()));
      }
    }

    @Override
    public void killProcess(int target) {
      if (target == pid) {
        kill();
      }
    }
  }
}
