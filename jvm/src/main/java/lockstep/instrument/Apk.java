package lockstep.instrument;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Adler32;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jf.dexlib2.dexbacked.DexBackedDexFile;
import org.jf.dexlib2.iface.ClassDef;

/** One APK: its DEX files as they will be written, and everything else as it was. */
final class Apk {
  private static final int CHECKSUM_AT = 8;
  private static final int CHECKED_FROM = 12;
  private static final int DEX_LIMIT = 256 << 20;

  private final Path path;
  private final List<DexBackedDexFile> originals = new ArrayList<>();
  private final List<ClassDef> classes = new ArrayList<>();
  private final Map<String, byte[]> code = new LinkedHashMap<>();

  private Apk(Path path) {
    this.path = path;
  }

  static Apk read(Path path) throws IOException, Refusal {
    var apk = new Apk(path);
    try (var zip = new ZipFile(path.toFile())) {
      for (int i = 0; zip.getEntry(dexName(i)) != null; i++) {
        try (InputStream in = zip.getInputStream(zip.getEntry(dexName(i)))) {
          apk.parse(dexName(i), in.readNBytes(DEX_LIMIT));
        }
      }
    } catch (ZipException e) {
      throw damaged("its archive", e.getMessage());
    }
    return apk;
  }

  private void parse(String name, byte[] bytes) throws Refusal {
    if (bytes.length == DEX_LIMIT) {
      throw new Refusal(name + " is larger than the limit of 256 MB");
    }
    try {
      var dex = new DexBackedDexFile(null, bytes);
      var checksum = new Adler32();
      checksum.update(bytes, CHECKED_FROM, bytes.length - CHECKED_FROM);
      int stated = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(CHECKSUM_AT);
      if ((int) checksum.getValue() != stated) {
        throw damaged(name, "its checksum is wrong");
      }
      classes.addAll(dex.getClasses());
      originals.add(dex);
      add(bytes);
    } catch (RuntimeException e) {
      throw damaged(name, e.getMessage());
    }
  }

  private static Refusal damaged(String what, String detail) {
    return new Refusal(what + " is damaged, packed or in an unknown format (" + detail + ")");
  }

  private static String dexName(int index) {
    return index == 0 ? "classes.dex" : "classes" + (index + 1) + ".dex";
  }

  List<ClassDef> classes() {
    return classes;
  }

  void add(byte[] dex) {
    code.put(dexName(code.size()), dex);
  }

  void rewrite(Rewriter rewriter) throws IOException, Refusal {
    for (int i = 0; i < originals.size(); i++) {
      try {
        List<byte[]> files = rewriter.rewrite(originals.get(i));
        if (!files.isEmpty()) {
          code.put(dexName(i), files.get(0));
          files.subList(1, files.size()).forEach(this::add);
        }
      } catch (RuntimeException e) {
        throw damaged(dexName(i), e.getMessage());
      }
    }
  }

  void write(Path out) throws IOException, Refusal {
    try (var zip = new ZipFile(path.toFile());
        var copy = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(out)))) {
      copy.setLevel(Deflater.BEST_SPEED);
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!code.containsKey(entry.getName())) {
          // Stored entries stay stored: Android maps resources and libraries in place.
          var same = new ZipEntry(entry);
          same.setExtra(null);
          copy.putNextEntry(same);
          try (InputStream in = zip.getInputStream(entry)) {
            in.transferTo(copy);
          }
        }
      }
      for (Map.Entry<String, byte[]> dex : code.entrySet()) {
        var entry = new ZipEntry(dex.getKey());
        // A fixed time makes the output the same each run, so its translations stay cached.
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        copy.putNextEntry(entry);
        copy.write(dex.getValue());
      }
    } catch (ZipException e) {
      throw damaged("its archive", e.getMessage());
    }
  }
}
