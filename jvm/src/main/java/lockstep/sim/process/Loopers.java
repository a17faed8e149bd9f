package lockstep.sim.process;

import android.os.Looper;
import android.os.Message;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import lockstep.dex.ProcessKilled;
import lockstep.sim.link.Call;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.Reflect;

/**
 * The native half of MessageQueue, on device time. Background loopers run as on a phone. The main
 * one is stepped a message at a time, because its thread also serves the protocol.
 */
final class Loopers {
  private static final class Queue {
    final Thread owner = Thread.currentThread();
    volatile boolean woken;
  }

  /** Leaves {@code MessageQueue.next} where it would block. */
  private static final class Idle extends Error {
    private static final long serialVersionUID = 1;

    Idle() {
      super(null, null, false, false);
    }
  }

  private static final Idle IDLE = new Idle();

  private final Map<Long, Queue> queues = new ConcurrentHashMap<>();
  private final AtomicLong ids = new AtomicLong();
  private final Thread mainThread = Thread.currentThread();
  private volatile boolean mainWoken;
  private long mainDue = Clock.NEVER;
  private boolean stepping;

  /** Stands in for blocking when the app itself calls {@code Looper.loop} on the main thread. */
  private final Runnable nestedIdle;

  Loopers(Runnable nestedIdle) {
    this.nestedIdle = nestedIdle;
    Hooks.on("android.os.MessageQueue", "nativeInit", call -> create());
    Hooks.on("android.os.MessageQueue", "nativeDestroy", call -> queues.remove(call.<Long>arg(0)));
    Hooks.on("android.os.MessageQueue", "nativePollOnce", this::poll);
    Hooks.on("android.os.MessageQueue", "nativeWake", this::wake);
  }

  private long create() {
    long id = ids.incrementAndGet();
    queues.put(id, new Queue());
    return id;
  }

  private Object poll(Call call) {
    Queue queue = queues.get(call.<Long>arg(0));
    int timeout = call.<Integer>arg(1);
    if (queue == null) {
      throw new ProcessKilled();
    }
    if (timeout == 0) {
      return null;
    }
    long due = timeout < 0 ? Clock.NEVER : Clock.uptime() + timeout;
    if (queue.owner == mainThread) {
      mainDue = due;
      if (stepping) {
        throw IDLE;
      }
      nestedIdle.run();
    } else if (!queue.woken) {
      // Native polling ignores interrupts, which would make parking return at once.
      boolean interrupted = Thread.interrupted();
      Clock.parkUntil(due);
      if (interrupted) {
        queue.owner.interrupt();
      }
    }
    queue.woken = false;
    return null;
  }

  private Object wake(Call call) {
    Queue queue = queues.get(call.<Long>arg(0));
    if (queue != null && queue.owner == mainThread) {
      mainWoken = true;
    } else if (queue != null) {
      queue.woken = true;
      Clock.wake(queue.owner);
    }
    return null;
  }

  /**
   * The main looper's next message that is due, or null. Runs its idle handlers as Android does.
   */
  Message nextOnMain() {
    mainWoken = false;
    stepping = true;
    try {
      return Reflect.call(Looper.getMainLooper().getQueue(), "next");
    } catch (Idle idle) {
      return null;
    } finally {
      stepping = false;
    }
  }

  /** Whether a message has reached the main looper since {@link #nextOnMain} found none. */
  boolean mainWoken() {
    return mainWoken;
  }

  long mainDue() {
    return mainDue;
  }

  /** Ends every looper: each throws {@link ProcessKilled} when it next polls. */
  void killAll() {
    Queue[] all = queues.values().toArray(Queue[]::new);
    queues.clear();
    for (Queue queue : all) {
      if (queue.owner != mainThread) {
        Clock.wake(queue.owner);
      }
    }
  }
}
