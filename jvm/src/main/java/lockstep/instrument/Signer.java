package lockstep.instrument;

import com.android.apksig.ApkSigner;
import com.android.apksig.KeyConfig;
import com.android.apksig.apk.ApkFormatException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** Aligns and signs APKs with the one key in a key store. */
final class Signer {
  /** From this level on, Android needs no JAR signature. */
  private static final int WHOLE_FILE_SIGNATURES = 24;

  private final ApkSigner.SignerConfig key;
  private final int minSdk;

  Signer(Path keyStore, String password, int minSdk) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(keyStore.toFile(), password.toCharArray());
    String alias = store.aliases().nextElement();
    var secret = new KeyConfig.Jca((PrivateKey) store.getKey(alias, password.toCharArray()));
    var certificates = List.of((X509Certificate) store.getCertificate(alias));
    this.key = new ApkSigner.SignerConfig.Builder(alias, secret, certificates).build();
    this.minSdk = minSdk;
  }

  void sign(Path unsigned, Path signed) throws IOException, GeneralSecurityException, Refusal {
    try {
      new ApkSigner.Builder(List.of(key))
          .setInputApk(unsigned.toFile())
          .setOutputApk(signed.toFile())
          .setMinSdkVersion(minSdk)
          .setV1SigningEnabled(minSdk < WHOLE_FILE_SIGNATURES)
          .setV4SigningEnabled(false)
          .setAlignmentPreserved(false)
          .build()
          .sign();
    } catch (ApkFormatException e) {
      throw new Refusal("it cannot be signed (" + e.getMessage() + ")");
    }
  }
}
