package lockstep.sim.process;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import lockstep.dex.Limit;

/**
 * A socket whose other end is Lockstep. What was written goes there when the app reads, and all
 * that there is to say comes back at once, so no read depends on the speed of the machine.
 */
final class DeviceSocket extends SocketImpl {
  private static final int TLS_HANDSHAKE = 22;
  private static final int BUFFER_BYTES = 64 << 10;

  /** An app may set an option by its name and read it by its number. */
  private static final Map<SocketOption<?>, Integer> OPTION_NUMBERS =
      Map.of(
          StandardSocketOptions.TCP_NODELAY, TCP_NODELAY,
          StandardSocketOptions.SO_KEEPALIVE, SO_KEEPALIVE,
          StandardSocketOptions.SO_REUSEADDR, SO_REUSEADDR,
          StandardSocketOptions.SO_LINGER, SO_LINGER,
          StandardSocketOptions.IP_TOS, IP_TOS,
          StandardSocketOptions.SO_SNDBUF, SO_SNDBUF,
          StandardSocketOptions.SO_RCVBUF, SO_RCVBUF);

  private final Network network;
  private final long number;
  private final Map<Integer, Object> options =
      new HashMap<>(
          Map.ofEntries(
              Map.entry(TCP_NODELAY, false),
              Map.entry(SO_KEEPALIVE, false),
              Map.entry(SO_REUSEADDR, false),
              Map.entry(SO_LINGER, -1),
              Map.entry(SO_SNDBUF, BUFFER_BYTES),
              Map.entry(SO_RCVBUF, BUFFER_BYTES)));
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private ByteArrayInputStream received = new ByteArrayInputStream(new byte[0]);
  private String host;
  private boolean hasSent;
  private boolean ended;
  private Limit failure;

  DeviceSocket(Network network, long number) {
    this.network = network;
    this.number = number;
  }

  @Override
  protected void connect(SocketAddress remote, int timeout) throws IOException {
    InetSocketAddress to = (InetSocketAddress) remote;
    network.admit(to);
    host = to.getHostString();
    address = to.getAddress();
    port = to.getPort();
  }

  @Override
  protected void connect(String host, int port) throws IOException {
    connect(new InetSocketAddress(host, port), 0);
  }

  @Override
  protected void connect(InetAddress address, int port) throws IOException {
    connect(new InetSocketAddress(address, port), 0);
  }

  private synchronized void write(byte[] bytes, int start, int length) throws IOException {
    if (!hasSent && written.size() == 0 && length > 0 && bytes[start] == TLS_HANDSHAKE) {
      network.admitHandshake(host);
    }
    written.write(bytes, start, length);
    notifyAll();
  }

  private synchronized int read(byte[] into, int start, int length) throws IOException {
    while (received.available() == 0 && !ended) {
      if (written.size() > 0) {
        send(false);
      } else {
        awaitWriter();
      }
    }
    if (received.available() == 0 && failure != null) {
      throw Limits.because(failure, new SocketException("Connection reset"));
    }
    return received.read(into, start, length);
  }

  synchronized void flush() {
    if (written.size() > 0 && !ended) {
      send(false);
    }
  }

  /** Whether a read would return at once. */
  synchronized boolean hasSomethingToSay() {
    return received.available() > 0 || ended;
  }

  /** Lockstep says nothing unasked. */
  private void awaitWriter() throws IOException {
    if (!getOption(SO_TIMEOUT).equals(0)) {
      throw new SocketTimeoutException("Read timed out");
    }
    try {
      wait();
    } catch (InterruptedException interrupted) {
      throw new InterruptedIOException();
    }
  }

  private void send(boolean closing) {
    Network.Reply reply = network.send(number, host, written.toByteArray(), closing);
    written.reset();
    hasSent = true;
    ended = reply.closed();
    failure = reply.failure();
    // The goodbye of TLS would make a failure look like an empty answer.
    if (failure == null) {
      received = new ByteArrayInputStream(Bytes.concat(received.readAllBytes(), reply.bytes()));
    }
  }

  @Override
  protected synchronized void close() {
    if (!ended && (hasSent || written.size() > 0)) {
      send(true);
    }
    ended = true;
    notifyAll();
  }

  @Override
  protected InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int start, int length) throws IOException {
        return length == 0 ? 0 : DeviceSocket.this.read(into, start, length);
      }

      @Override
      public int available() {
        return DeviceSocket.this.available();
      }
    };
  }

  @Override
  protected OutputStream getOutputStream() {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        DeviceSocket.this.write(bytes, start, length);
      }
    };
  }

  @Override
  protected synchronized int available() {
    return received.available();
  }

  @Override
  public void setOption(int option, Object value) {
    // Socket.setSoLinger says "off" with false, and reads it back as -1.
    options.put(option, option == SO_LINGER && value.equals(false) ? -1 : value);
  }

  @Override
  public Object getOption(int option) {
    return options.getOrDefault(option, 0);
  }

  @Override
  protected <T> void setOption(SocketOption<T> option, T value) {
    setOption(numberOf(option), value);
  }

  @Override
  protected <T> T getOption(SocketOption<T> option) {
    return option.type().cast(getOption(numberOf(option)));
  }

  private static int numberOf(SocketOption<?> option) {
    if (!OPTION_NUMBERS.containsKey(option)) {
      throw new UnsupportedOperationException("'" + option + "' not supported");
    }
    return OPTION_NUMBERS.get(option);
  }

  @Override
  protected Set<SocketOption<?>> supportedOptions() {
    return OPTION_NUMBERS.keySet();
  }

  @Override
  protected void create(boolean stream) {}

  @Override
  protected void bind(InetAddress host, int port) {}

  @Override
  protected void shutdownInput() {}

  @Override
  protected void shutdownOutput() {}

  @Override
  protected void sendUrgentData(int data) {}

  @Override
  protected void listen(int backlog) throws IOException {
    throw new SocketException("Not a server socket");
  }

  @Override
  protected void accept(SocketImpl client) throws IOException {
    throw new SocketException("Not a server socket");
  }
}
