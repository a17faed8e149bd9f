package lockstep.instrument;

import com.android.dx.cf.direct.DirectClassFile;
import com.android.dx.cf.direct.StdAttributeFactory;
import com.android.dx.command.dexer.DxContext;
import com.android.dx.dex.DexOptions;
import com.android.dx.dex.cf.CfOptions;
import com.android.dx.dex.cf.CfTranslator;
import com.android.dx.dex.file.DexFile;
import java.io.IOException;
import java.io.InputStream;

/** Compiles {@link Probes} into a DEX file of its own, which leaves the app's files their room. */
final class RuntimeDex {
  private static final int MAJOR_VERSION_AT = 7;
  private static final byte JAVA_8 = 52;

  private RuntimeDex() {}

  static byte[] compile() throws IOException {
    byte[] bytes;
    try (InputStream in = RuntimeDex.class.getResourceAsStream("Probes.class")) {
      bytes = in.readAllBytes();
    }
    bytes[MAJOR_VERSION_AT] = JAVA_8;
    var parsed = new DirectClassFile(bytes, "Probes.class", false);
    parsed.setAttributeFactory(StdAttributeFactory.THE_ONE);
    var options = new DexOptions();
    var dex = new DexFile(options);
    dex.add(CfTranslator.translate(new DxContext(), parsed, bytes, new CfOptions(), options, dex));
    return dex.toDex(null, false);
  }
}
