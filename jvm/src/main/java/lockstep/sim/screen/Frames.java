package lockstep.sim.screen;

import android.os.Build;
import android.os.Handler;
import android.os.Looper;
import android.os.Message;
import android.view.DisplayEventReceiver;
import lockstep.sim.link.Arguments;
import lockstep.sim.link.Call;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.Reflect;
import lockstep.sim.process.Clock;

/**
 * The display's vertical sync, given only when asked for. Animations follow the clock and not the
 * count of frames, so the longer one runs, the fewer frames it gets.
 */
public final class Frames {
  private static final int FRAME_MS = 16;
  private static final int[] INTERVALS_MS = {16, 16, 16, 32, 48, 64, 64, 96, 96, 128, 128, 256};

  /** After this long without a frame, the next begins a new animation. */
  private static final int PAUSE_MS = 100;

  private volatile long lastFrame;
  private volatile int streak;

  public Frames() {
    Hooks.on("android.view.DisplayEventReceiver", "scheduleVsync", this::schedule);
    Hooks.on("android.view.DisplayEventReceiver", "getLatestVsyncEventData", call -> eventData());
    Hooks.on(
        "android.view.WindowManagerGlobal",
        "addView",
        call -> {
          restart();
          return call.proceed();
        });
  }

  /** Goes back to full speed, because something new is about to happen. */
  public void restart() {
    streak = 0;
  }

  /** Whether a frame has been drawn lately, or is on its way. */
  public boolean areRunning() {
    return lastFrame > Clock.uptime() - FRAME_MS && streak > 0;
  }

  private Object schedule(Call call) {
    if (Clock.uptime() - lastFrame > PAUSE_MS) {
      restart();
    }
    lastFrame = Clock.uptime() + INTERVALS_MS[Math.min(streak++, INTERVALS_MS.length - 1)];
    Object receiver = call.self();
    Handler handler = new Handler(Looper.myLooper());
    Message message = Message.obtain(handler, () -> deliver(receiver));
    message.setAsynchronous(true);
    handler.sendMessageAtTime(message, lastFrame);
    return null;
  }

  private static void deliver(Object receiver) {
    Arguments arguments = Arguments.of("timestampNanos", Clock.uptime() * Clock.NANOS_PER_MS);
    if (Build.VERSION.SDK_INT >= 31) {
      arguments.and("vsyncEventData", eventData());
    }
    Reflect.callNamed(receiver, "onVsync", arguments);
  }

  private static Object eventData() {
    Object data = Reflect.create(DisplayEventReceiver.VsyncEventData.class);
    Reflect.set(data, "frameInterval", FRAME_MS * Clock.NANOS_PER_MS);
    if (Build.VERSION.SDK_INT >= 34) {
      Reflect.set(data, "frameTimelinesLength", 1);
    }
    return data;
  }
}
