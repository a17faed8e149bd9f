package lockstep.sim.process;

import android.security.keystore.KeyGenParameterSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyPairGeneratorSpi;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.KeyStoreSpi;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.UnrecoverableEntryException;
import java.security.cert.Certificate;
import java.security.spec.AlgorithmParameterSpec;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import lockstep.sim.link.Reflect;

/** The Android Keystore, in software. Its keys are a file among the device's data. */
final class Keystore extends KeyStoreSpi {
  private static final String NAME = "AndroidKeyStore";
  private static final Path FILE = DeviceRoot.DATA.resolve("keystore");

  private record Stored(Key key, Certificate[] chain, Date created) implements Serializable {}

  static Provider provider() {
    return new Services();
  }

  private static final class Services extends Provider {
    private static final long serialVersionUID = 1;

    Services() {
      super(NAME, "1", "Android's key store");
      offer("KeyStore", NAME, Keystore::new);
      for (String algorithm : List.of("AES", "HmacSHA1", "HmacSHA256", "HmacSHA512")) {
        offer("KeyGenerator", algorithm, () -> new Secrets(algorithm));
      }
      for (String algorithm : List.of("RSA", "EC")) {
        offer("KeyPairGenerator", algorithm, () -> new Pairs(algorithm));
      }
    }

    private void offer(String type, String algorithm, Supplier<Object> engine) {
      putService(
          new Provider.Service(this, type, algorithm, NAME, null, null) {
            @Override
            public Object newInstance(Object parameter) {
              return engine.get();
            }
          });
    }
  }

  private static final class Secrets extends KeyGeneratorSpi {
    private final String algorithm;
    private KeyGenParameterSpec spec;

    Secrets(String algorithm) {
      this.algorithm = algorithm;
    }

    @Override
    protected void engineInit(AlgorithmParameterSpec parameters, SecureRandom random) {
      spec = (KeyGenParameterSpec) parameters;
    }

    @Override
    protected void engineInit(SecureRandom random) {
      throw new IllegalArgumentException("Cannot initialize without a KeyGenParameterSpec");
    }

    @Override
    protected void engineInit(int size, SecureRandom random) {
      engineInit(random);
    }

    @Override
    protected SecretKey engineGenerateKey() {
      byte[] bytes = new byte[spec.getKeySize() > 0 ? spec.getKeySize() / 8 : 16];
      new SecureRandom().nextBytes(bytes);
      SecretKey key = new SecretKeySpec(bytes, algorithm);
      put(spec.getKeystoreAlias(), key, null);
      return key;
    }
  }

  private static final class Pairs extends KeyPairGeneratorSpi {
    private final String algorithm;
    private String alias;
    private int size;

    Pairs(String algorithm) {
      this.algorithm = algorithm;
    }

    /** The older KeyPairGeneratorSpec has the same two methods as KeyGenParameterSpec. */
    @Override
    public void initialize(AlgorithmParameterSpec spec, SecureRandom random) {
      alias = Reflect.call(spec, "getKeystoreAlias");
      size = Reflect.call(spec, "getKeySize");
    }

    @Override
    public void initialize(int size, SecureRandom random) {
      throw new IllegalArgumentException("Cannot initialize without a KeyGenParameterSpec");
    }

    @Override
    @SuppressWarnings("deprecation") // The other generator is in a library that we do without.
    public KeyPair generateKeyPair() {
      boolean rsa = algorithm.equals("RSA");
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(size > 0 ? size : rsa ? 2048 : 256);
        KeyPair pair = generator.generateKeyPair();
        var certificate = new org.bouncycastle.x509.X509V1CertificateGenerator();
        var subject = new javax.security.auth.x500.X500Principal("CN=fake");
        certificate.setSerialNumber(java.math.BigInteger.ONE);
        certificate.setSubjectDN(subject);
        certificate.setIssuerDN(subject);
        certificate.setNotBefore(new Date(0));
        certificate.setNotAfter(Date.from(Instant.parse("2048-01-01T00:00:00Z")));
        certificate.setPublicKey(pair.getPublic());
        certificate.setSignatureAlgorithm(rsa ? "SHA256withRSA" : "SHA256withECDSA");
        put(alias, pair.getPrivate(), new Certificate[] {certificate.generate(pair.getPrivate())});
        return pair;
      } catch (GeneralSecurityException e) {
        throw new ProviderException(e);
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static synchronized TreeMap<String, Stored> read() {
    try (var in = new ObjectInputStream(Files.newInputStream(FILE))) {
      return (TreeMap<String, Stored>) in.readObject();
    } catch (NoSuchFileException empty) {
      return new TreeMap<>();
    } catch (IOException | ClassNotFoundException e) {
      throw new ProviderException(e);
    }
  }

  /** An entry with neither key nor chain is removed. */
  private static synchronized void put(String alias, Key key, Certificate[] chain) {
    TreeMap<String, Stored> all = read();
    all.compute(
        alias,
        (name, old) ->
            key == null && chain == null ? null : new Stored(key, chain, new Date(Clock.date())));
    try (var out = new ObjectOutputStream(Files.newOutputStream(FILE))) {
      out.writeObject(all);
    } catch (IOException e) {
      throw new ProviderException(e);
    }
  }

  private static Stored get(String alias) {
    return read().getOrDefault(alias, new Stored(null, null, null));
  }

  /** The JDK's own version would ask for a password. */
  @Override
  public KeyStore.Entry engineGetEntry(String alias, KeyStore.ProtectionParameter protection)
      throws KeyStoreException, NoSuchAlgorithmException, UnrecoverableEntryException {
    return super.engineGetEntry(
        alias, engineIsKeyEntry(alias) ? new KeyStore.PasswordProtection(null) : null);
  }

  @Override
  public void engineSetEntry(
      String alias, KeyStore.Entry entry, KeyStore.ProtectionParameter protection)
      throws KeyStoreException {
    boolean isKey = !(entry instanceof KeyStore.TrustedCertificateEntry);
    super.engineSetEntry(alias, entry, isKey ? new KeyStore.PasswordProtection(null) : null);
  }

  @Override
  public Key engineGetKey(String alias, char[] password) {
    return get(alias).key;
  }

  @Override
  public Certificate[] engineGetCertificateChain(String alias) {
    return get(alias).chain;
  }

  @Override
  public Certificate engineGetCertificate(String alias) {
    Certificate[] chain = get(alias).chain;
    return chain == null ? null : chain[0];
  }

  @Override
  public Date engineGetCreationDate(String alias) {
    return get(alias).created;
  }

  @Override
  public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {
    put(alias, key, chain);
  }

  @Override
  public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain)
      throws KeyStoreException {
    throw new KeyStoreException("Operation not supported because key encoding is unknown");
  }

  @Override
  public void engineSetCertificateEntry(String alias, Certificate certificate) {
    put(alias, null, new Certificate[] {certificate});
  }

  @Override
  public void engineDeleteEntry(String alias) {
    put(alias, null, null);
  }

  @Override
  public Enumeration<String> engineAliases() {
    return Collections.enumeration(read().keySet());
  }

  @Override
  public boolean engineContainsAlias(String alias) {
    return read().containsKey(alias);
  }

  @Override
  public int engineSize() {
    return read().size();
  }

  @Override
  public boolean engineIsKeyEntry(String alias) {
    return get(alias).key != null;
  }

  @Override
  public boolean engineIsCertificateEntry(String alias) {
    return engineContainsAlias(alias) && !engineIsKeyEntry(alias);
  }

  @Override
  public String engineGetCertificateAlias(Certificate certificate) {
    return read().keySet().stream()
        .filter(alias -> certificate.equals(engineGetCertificate(alias)))
        .findFirst()
        .orElse(null);
  }

  @Override
  public void engineStore(OutputStream out, char[] password) throws IOException {
    throw new IOException("Can not serialize AndroidKeyStore to OutputStream");
  }

  @Override
  public void engineLoad(InputStream in, char[] password) {}
}
