package lockstep.sim.process;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.spi.SelectorProvider;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** A {@link DeviceSocket} for clients of {@code java.nio}, such as Ktor's own engine. */
final class DeviceChannel extends SocketChannel {
  private final DeviceSocket line;
  private final Socket socket;
  private final Set<DeviceSelector> watchers = new CopyOnWriteArraySet<>();

  DeviceChannel(SelectorProvider provider, DeviceSocket line) {
    super(provider);
    this.line = line;
    try {
      socket = new Socket(line) {};
    } catch (SocketException never) {
      throw new IllegalStateException(never);
    }
  }

  void reportTo(DeviceSelector selector) {
    watchers.add(selector);
  }

  int readyOps() {
    return isConnected() ? SelectionKey.OP_WRITE | (canRead() ? SelectionKey.OP_READ : 0) : 0;
  }

  private boolean canRead() {
    return socket.isInputShutdown() || line.hasSomethingToSay();
  }

  /** Lockstep is never further away than loopback, where a connection may be made at once. */
  @Override
  public boolean connect(SocketAddress remote) throws IOException {
    if (remote instanceof InetSocketAddress to && to.isUnresolved()) {
      throw Limits.because(
          Network.unreachable(to.getHostString()), new UnresolvedAddressException());
    }
    socket.connect(remote);
    watchers.forEach(DeviceSelector::lookAgain);
    return true;
  }

  @Override
  public boolean finishConnect() throws IOException {
    requireConnection();
    return true;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    return (int) read(new ByteBuffer[] {into});
  }

  @Override
  public long read(ByteBuffer[] buffers, int first, int count) throws IOException {
    requireConnection();
    if (socket.isInputShutdown()) {
      return -1;
    }
    for (int at = first; at < first + count; at++) {
      if (buffers[at].hasRemaining() && (isBlocking() || canRead())) {
        byte[] bytes = new byte[buffers[at].remaining()];
        int length = line.getInputStream().read(bytes);
        buffers[at].put(bytes, 0, Math.max(0, length));
        return length;
      }
    }
    return 0;
  }

  @Override
  public int write(ByteBuffer from) throws IOException {
    requireConnection();
    byte[] bytes = new byte[from.remaining()];
    from.get(bytes);
    line.getOutputStream().write(bytes);
    // No read would come to send it, since a selector's client reads only what is there.
    line.flush();
    watchers.forEach(DeviceSelector::lookAgain);
    return bytes.length;
  }

  @Override
  public long write(ByteBuffer[] buffers, int first, int count) throws IOException {
    long length = 0;
    for (int at = first; at < first + count; at++) {
      length += write(buffers[at]);
    }
    return length;
  }

  private void requireConnection() throws ClosedChannelException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
    if (!isConnected()) {
      throw new NotYetConnectedException();
    }
  }

  @Override
  protected void implCloseSelectableChannel() throws IOException {
    socket.close();
  }

  @Override
  protected void implConfigureBlocking(boolean blocks) {}

  @Override
  public SocketChannel shutdownInput() throws IOException {
    if (!socket.isInputShutdown()) {
      socket.shutdownInput();
    }
    watchers.forEach(DeviceSelector::lookAgain);
    return this;
  }

  @Override
  public SocketChannel shutdownOutput() {
    return this;
  }

  @Override
  public SocketChannel bind(SocketAddress local) {
    return this;
  }

  @Override
  public Socket socket() {
    return socket;
  }

  @Override
  public boolean isConnected() {
    return socket.isConnected() && !socket.isClosed();
  }

  @Override
  public boolean isConnectionPending() {
    return false;
  }

  @Override
  public SocketAddress getRemoteAddress() {
    return socket.getRemoteSocketAddress();
  }

  @Override
  public SocketAddress getLocalAddress() {
    return socket.getLocalSocketAddress();
  }

  @Override
  public <T> SocketChannel setOption(SocketOption<T> option, T value) {
    line.setOption(option, value);
    return this;
  }

  @Override
  public <T> T getOption(SocketOption<T> option) {
    return line.getOption(option);
  }

  @Override
  public Set<SocketOption<?>> supportedOptions() {
    return line.supportedOptions();
  }
}
