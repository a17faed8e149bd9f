package lockstep.dex;

import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import lockstep.sim.link.Reflect;

/**
 * Puts the JDK's timers and scheduled executors on device time. A task is queued for the far
 * future, so that cancelling and shutting down work as ever, and moved to the front when it is due.
 */
public final class Timers {
  private static final Duration FAR = Duration.ofDays(10_000);
  private static final int TASK_SCHEDULED = 1;

  private Timers() {}

  /** A period of 0 means once. */
  public static void schedule(
      ProcessHooks hooks, Timer timer, TimerTask task, long delay, long period) {
    if (period == 0) {
      timer.schedule(task, FAR.toMillis());
    } else {
      timer.schedule(task, FAR.toMillis(), FAR.toMillis());
    }
    TimeUnit unit = TimeUnit.MILLISECONDS;
    repeat(hooks, unit.toNanos(delay), unit.toNanos(period), () -> bringForward(timer, task));
  }

  private static boolean bringForward(Timer timer, TimerTask task) {
    Object queue = Reflect.get(Timer.class, timer, "queue");
    synchronized (queue) {
      if (Reflect.<Integer>get(TimerTask.class, task, "state") != TASK_SCHEDULED
          || Reflect.<Boolean>call(queue, "isEmpty")) {
        return false;
      }
      Reflect.set(TimerTask.class, task, "nextExecutionTime", 0L);
      Reflect.call(queue, "heapify");
      queue.notify();
      return true;
    }
  }

  /**
   * Whether to take a delay over. An app's own executor either wraps one of the JDK's, or may keep
   * its tasks in a form that we do not know.
   */
  public static boolean governs(ScheduledExecutorService executor) {
    return executor.getClass().getModule().isNamed();
  }

  /** {@code queue} schedules the task with the delay, and period, that it is given. */
  public static ScheduledFuture<?> schedule(
      ProcessHooks hooks,
      long delayNanos,
      long periodNanos,
      LongFunction<ScheduledFuture<?>> queue) {
    ScheduledFuture<?> task = queue.apply(FAR.toNanos());
    repeat(hooks, delayNanos, periodNanos, () -> bringForward(task));
    return task;
  }

  private static boolean bringForward(ScheduledFuture<?> task) {
    BlockingQueue<Runnable> queue = Reflect.<ThreadPoolExecutor>get(task, "this$0").getQueue();
    if (queue.remove(task)) {
      Reflect.set(task, "time", System.nanoTime());
      queue.add((Runnable) task);
    }
    return !task.isDone();
  }

  private static void repeat(ProcessHooks hooks, long delay, long period, BooleanSupplier fire) {
    Runnable alarm =
        () -> {
          if (fire.getAsBoolean() && period > 0) {
            repeat(hooks, period, period, fire);
          }
        };
    if (delay <= 0) {
      alarm.run();
    } else {
      hooks.after(delay, alarm);
    }
  }
}
