package lockstep.sim.process;

import com.google.gson.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import lockstep.dex.Limit;
import lockstep.dex.Limit.Lack;
import lockstep.sim.link.Channel;
import lockstep.sim.link.Reflect;
import lockstep.sim.link.Selectors;

/**
 * Stands where the app's names are resolved and its sockets connect, whichever library asks. With a
 * backend every socket leads to Lockstep. Without one, each try fails as on a phone that is
 * offline, and is noted.
 */
public final class Network implements InetAddressResolver {
  /** From the range that is set apart for tests, and that no app takes for a local one. */
  private static final byte[] ANY_SERVER = {(byte) 198, 18, 0, 1};

  /** {@code failure} says why a request got no answer, or is null. */
  record Reply(byte[] bytes, boolean closed, Limit failure) {}

  private final Channel channel;
  private final List<Consumer<String>> checks = new ArrayList<>();
  private Predicate<String> trustsTheSystemFor = host -> true;
  private boolean online;

  @SuppressWarnings("deprecation") // Nothing else reaches the sockets that the JDK itself makes.
  public Network(Channel channel) throws IOException {
    this.channel = channel;
    // The JDK would otherwise answer a second try from its cache, unheard.
    Security.setProperty("networkaddress.cache.ttl", "0");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    // It would also repeat a failed POST, which Android does not.
    System.setProperty("sun.net.http.retryPost", "false");
    Reflect.set(InetAddress.class, "resolver", this);
    AtomicLong sockets = new AtomicLong();
    Supplier<DeviceSocket> socket = () -> new DeviceSocket(this, sockets.incrementAndGet());
    Socket.setSocketImplFactory(socket::get);
    Selectors.provide(provider -> new DeviceChannel(provider, socket.get()), DeviceSelector::new);
  }

  /** Makes this certificate, in base64, the one authority that the system trusts. */
  public void goOnline(String authority, Path trustStore) throws IOException {
    try (OutputStream out = Files.newOutputStream(trustStore)) {
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setCertificateEntry(
          "lockstep",
          CertificateFactory.getInstance("X.509")
              .generateCertificate(
                  new ByteArrayInputStream(Base64.getDecoder().decode(authority))));
      store.store(out, new char[0]);
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
    System.setProperty("javax.net.ssl.trustStore", trustStore.toString());
    System.setProperty("javax.net.ssl.trustStoreType", "JKS");
    online = true;
  }

  /** Called with each class of the JDK that the app is about to use. */
  static void noteIfUnanswered(String className) {
    if (className.equals("java.nio.channels.AsynchronousSocketChannel")) {
      Notes.limit(Limit.other("The app uses AsynchronousSocketChannel, which no backend answers."));
    }
  }

  public boolean isOnline() {
    return online;
  }

  /** The check is given each host that the app is about to reach, and may refuse by throwing. */
  public void check(Consumer<String> check) {
    checks.add(check);
  }

  /** Says for which hosts the app takes any certificate that the system does. */
  public void trustTheSystemFor(Predicate<String> hosts) {
    trustsTheSystemFor = hosts;
  }

  @Override
  public Stream<InetAddress> lookupByName(String host, LookupPolicy policy)
      throws UnknownHostException {
    try {
      checks.forEach(check -> check.accept(host));
    } catch (RuntimeException refusal) {
      // The JDK turns what a resolver throws into an unknown host, and not what its stream throws.
      return Stream.generate(
          () -> {
            throw refusal;
          });
    }
    if (host.equalsIgnoreCase("localhost")) {
      return Stream.of(InetAddress.getLoopbackAddress());
    }
    if (!online) {
      throw unknown(host);
    }
    return Stream.of(InetAddress.getByAddress(host, ANY_SERVER));
  }

  @Override
  public String lookupByAddress(byte[] address) throws UnknownHostException {
    throw new UnknownHostException();
  }

  void admit(InetSocketAddress to) throws IOException {
    String host = to.getHostString();
    checks.forEach(check -> check.accept(host));
    if (to.isUnresolved()) {
      throw unknown(host);
    }
    if (!online) {
      String message = "failed to connect to %s (port %s): ENETUNREACH (Network is unreachable)";
      throw Limits.because(
          unreachable(host), new ConnectException(message.formatted(host, to.getPort())));
    }
  }

  void admitHandshake(String host) throws SSLHandshakeException {
    if (!trustsTheSystemFor.test(host)) {
      String pinned =
          "The app's network security configuration has its own certificates for %s. Test a build"
              + " that pins none.";
      throw Limits.because(
          new Limit(Lack.NETWORK, pinned.formatted(host)),
          new SSLHandshakeException("Pin verification failed"));
    }
  }

  Reply send(long socket, String host, byte[] bytes, boolean closing) {
    JsonObject sent = new JsonObject();
    sent.addProperty("socket", socket);
    sent.addProperty("host", host);
    sent.addProperty("bytes", Base64.getEncoder().encodeToString(bytes));
    sent.addProperty("closing", closing);
    JsonObject reply = channel.call(sent);
    Limit failure = null;
    if (!reply.get("failure").isJsonNull()) {
      failure = new Limit(Lack.NETWORK, reply.get("failure").getAsString());
      Notes.limit(failure);
    }
    byte[] said = Base64.getDecoder().decode(reply.get("bytes").getAsString());
    return new Reply(said, reply.get("closed").getAsBoolean(), failure);
  }

  private static UnknownHostException unknown(String host) {
    String message = "Unable to resolve host \"" + host + "\": No address associated with hostname";
    return Limits.because(unreachable(host), new UnknownHostException(message));
  }

  static Limit unreachable(String host) {
    return new Limit(
        Lack.NETWORK,
        "The app tried to reach " + host + ", and the simulated device has no network.");
  }
}
