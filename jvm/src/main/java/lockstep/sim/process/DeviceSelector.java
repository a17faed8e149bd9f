package lockstep.sim.process;

import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.IllegalSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelectionKey;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import lockstep.dex.Limit;

/** Waits for {@link DeviceChannel}s. Its thread sleeps meanwhile, and so counts as idle. */
final class DeviceSelector extends AbstractSelector {
  private final Set<Key> keys = new CopyOnWriteArraySet<>();
  private final Set<SelectionKey> selected = new LinkedHashSet<>();
  private final Semaphore changes = new Semaphore(0);
  private final AtomicBoolean woken = new AtomicBoolean();

  DeviceSelector(SelectorProvider provider) {
    super(provider);
  }

  void lookAgain() {
    changes.release();
  }

  @Override
  protected SelectionKey register(AbstractSelectableChannel channel, int ops, Object attachment) {
    requireOpen();
    if (!(channel instanceof DeviceChannel socket)) {
      throw Limits.because(
          Limit.other("The app selects on a channel that is no client's socket."),
          new IllegalSelectorException());
    }
    Key key = new Key(socket);
    key.attach(attachment);
    keys.add(key);
    socket.reportTo(this);
    return key.interestOps(ops);
  }

  @Override
  public int selectNow() {
    return selectWithin(0);
  }

  @Override
  public int select() {
    return selectWithin(Long.MAX_VALUE);
  }

  @Override
  public int select(long ms) {
    return ms == 0 ? select() : selectWithin(TimeUnit.MILLISECONDS.toNanos(ms));
  }

  private synchronized int selectWithin(long nanos) {
    requireOpen();
    long start = System.nanoTime();
    try {
      do {
        changes.drainPermits();
        dropCancelled();
        List<Key> ready = keys.stream().filter(key -> key.wantedAndReady() != 0).toList();
        if (woken.getAndSet(false) || !ready.isEmpty() || !isOpen()) {
          return (int) ready.stream().filter(Key::enterAmongSelected).count();
        }
      } while (changes.tryAcquire(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return 0;
  }

  private void dropCancelled() {
    for (Key key : keys) {
      if (!key.isValid()) {
        keys.remove(key);
        selected.remove(key);
        deregister(key);
      }
    }
    synchronized (cancelledKeys()) {
      cancelledKeys().clear();
    }
  }

  @Override
  public Selector wakeup() {
    woken.set(true);
    lookAgain();
    return this;
  }

  @Override
  protected void implCloseSelector() {
    keys.forEach(Key::cancel);
    wakeup();
  }

  @Override
  public Set<SelectionKey> keys() {
    requireOpen();
    return Collections.unmodifiableSet(keys);
  }

  @Override
  public Set<SelectionKey> selectedKeys() {
    requireOpen();
    return selected;
  }

  private void requireOpen() {
    if (!isOpen()) {
      throw new ClosedSelectorException();
    }
  }

  private final class Key extends AbstractSelectionKey {
    private final DeviceChannel channel;
    private volatile int wanted;
    private volatile int ready;

    Key(DeviceChannel channel) {
      this.channel = channel;
    }

    int wantedAndReady() {
      return wanted & channel.readyOps();
    }

    /** Returns whether that tells the client anything new. */
    boolean enterAmongSelected() {
      int known = selected.add(this) ? 0 : ready;
      ready = known | wantedAndReady();
      return ready != known;
    }

    @Override
    public SelectableChannel channel() {
      return channel;
    }

    @Override
    public Selector selector() {
      return DeviceSelector.this;
    }

    @Override
    public int interestOps() {
      requireValid();
      return wanted;
    }

    @Override
    public SelectionKey interestOps(int ops) {
      requireValid();
      wanted = ops;
      lookAgain();
      return this;
    }

    @Override
    public int readyOps() {
      requireValid();
      return ready;
    }

    private void requireValid() {
      if (!isValid()) {
        throw new CancelledKeyException();
      }
    }
  }
}
