package lockstep.dex;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * An installed app's code on one level of Android.
 *
 * <p>A class becomes runnable on first use: {@link Translator} turns DEX into JVM bytecode, and
 * {@link Linker} fits that to this level. The result has no stack map frames and may call an
 * ancestor's constructor, as DEX allows, so the JVM's verifier must be off.
 */
public final class AppCode {
  private static final int CLASSES_TO_WARM_UP = 8;

  private final List<ZipFile> apks = new ArrayList<>();
  private final DexClasses classes;
  private final Hierarchy hierarchy;

  /**
   * @param apks the base APK, then its splits
   * @param apiVersions an SDK's api-versions.xml, or null to use our own table
   */
  public AppCode(List<Path> apks, Path frameworkJar, int api, Path apiVersions) throws IOException {
    for (Path apk : apks) {
      this.apks.add(new ZipFile(apk.toFile()));
    }
    classes = DexClasses.in(this.apks);
    JavaLibrary library =
        apiVersions == null ? JavaLibrary.builtIn(api) : JavaLibrary.fromSdk(apiVersions, api);
    hierarchy = new Hierarchy(classes, new ZipFile(frameworkJar.toFile()), library);
  }

  /** Translates a few classes for nothing, so that the translator's own are loaded in time. */
  public void warmUp() {
    try {
      classes.names().stream().limit(CLASSES_TO_WARM_UP).forEach(this::linked);
    } catch (RuntimeException | LinkageError untranslatable) {
      // It is told if the app loads that class.
    }
  }

  /** Framework classes come from {@code sandbox}. */
  public AppLoader newLoader(ClassLoader sandbox, ProcessHooks hooks) {
    return new AppLoader(this, sandbox, hooks);
  }

  public boolean hasNativeLibraries() {
    return apks.stream()
        .flatMap(ZipFile::stream)
        .anyMatch(entry -> entry.getName().matches("lib/.*\\.so"));
  }

  /** Every name and constant text. */
  public Stream<String> strings() {
    return classes.strings();
  }

  Set<String> classNames() {
    return classes.names();
  }

  Hierarchy.Origin origin(String type) {
    return hierarchy.origin(type);
  }

  byte[] linked(String type) {
    return Translator.translate(classes, type, writer -> Linker.before(writer, type, hierarchy));
  }

  /** Java resources, such as META-INF/services. A jar: URL would verify the whole APK each time. */
  List<URL> resources(String name) {
    var found = new ArrayList<URL>();
    for (ZipFile apk : apks) {
      ZipEntry entry = apk.getEntry(name);
      if (entry != null) {
        found.add(url(apk, entry));
      }
    }
    return found;
  }

  private static URL url(ZipFile apk, ZipEntry entry) {
    var handler =
        new URLStreamHandler() {
          @Override
          protected URLConnection openConnection(URL url) {
            return new URLConnection(url) {
              @Override
              public void connect() {}

              @Override
              public InputStream getInputStream() throws IOException {
                return apk.getInputStream(entry);
              }
            };
          }
        };
    try {
      String path = "/" + Path.of(apk.getName()).getFileName() + "!/" + entry.getName();
      return URL.of(new URI("apk", null, path, null), handler);
    } catch (URISyntaxException | MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
