package lockstep.sim.link;

import java.io.IOException;
import java.net.ProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.function.Function;

/**
 * Where {@code java.nio} gets its sockets and selectors. The JDK makes it by name, so it lies in a
 * package that the JVM's own loader has. Other kinds of channel stay the JDK's.
 */
public final class Selectors extends SelectorProvider {
  private static volatile Function<SelectorProvider, SocketChannel> channels;
  private static volatile Function<SelectorProvider, AbstractSelector> selectors;

  private final SelectorProvider jdks;

  public Selectors() throws ReflectiveOperationException {
    Class<?> source = Class.forName("sun.nio.ch.DefaultSelectorProvider");
    jdks = (SelectorProvider) source.getMethod("get").invoke(null);
  }

  public static void provide(
      Function<SelectorProvider, SocketChannel> channels,
      Function<SelectorProvider, AbstractSelector> selectors) {
    Selectors.channels = channels;
    Selectors.selectors = selectors;
    System.setProperty(SelectorProvider.class.getName(), Selectors.class.getName());
  }

  @Override
  public SocketChannel openSocketChannel() {
    return channels.apply(this);
  }

  @Override
  public AbstractSelector openSelector() {
    return selectors.apply(this);
  }

  @Override
  public DatagramChannel openDatagramChannel() throws IOException {
    return jdks.openDatagramChannel();
  }

  @Override
  public DatagramChannel openDatagramChannel(ProtocolFamily family) throws IOException {
    return jdks.openDatagramChannel(family);
  }

  @Override
  public Pipe openPipe() throws IOException {
    return jdks.openPipe();
  }

  @Override
  public ServerSocketChannel openServerSocketChannel() throws IOException {
    return jdks.openServerSocketChannel();
  }
}
