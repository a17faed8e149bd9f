package lockstep.sim.rules;

import java.security.NoSuchAlgorithmException;
import java.util.regex.Pattern;
import lockstep.dex.Guards;
import lockstep.sim.link.Reflect;

/** As in libcore's Providers.checkBouncyCastleDeprecation. */
final class BouncyCastle extends Rule {
  private static final String DIGEST = "(MD5|SHA-?(1|224|256|384|512))";

  /** The usual ones of those that Conscrypt has too. */
  private static final Pattern WITHDRAWN =
      Pattern.compile(
          String.join(
              "|",
              "MessageDigest\\." + DIGEST,
              "(Mac|KeyGenerator)\\.Hmac" + DIGEST,
              "Signature\\." + DIGEST + "with(RSA|ECDSA)",
              "Cipher\\.AES/(CBC|ECB)/(NoPadding|PKCS[57]Padding)",
              "Cipher\\.AES/(CTR|GCM)/NoPadding",
              "KeyGenerator\\.AES",
              "(KeyFactory|KeyPairGenerator)\\.(EC|RSA)",
              "CertificateFactory\\.X\\.?509"),
          Pattern.CASE_INSENSITIVE);

  BouncyCastle() {
    super(
        "bouncy-castle",
        Range.from(28, 28),
        "Asking the BC provider for a common algorithm throws NoSuchAlgorithmException.",
        "Leave out the provider's name.");
  }

  @Override
  void enforce() {
    Guards.onBouncyCastle =
        service -> {
          if (isInForce() && WITHDRAWN.matcher(service).matches()) {
            report();
            throw Reflect.rethrow(
                new NoSuchAlgorithmException(
                    "The BC provider no longer provides an implementation for " + service + "."));
          }
        };
  }
}
