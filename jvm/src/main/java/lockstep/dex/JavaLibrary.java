package lockstep.dex;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Which parts of the JDK, whose classes stand in for Android's java.*, one level has. */
final class JavaLibrary {
  /** Android has no AWT, management, naming, HTTP client or modules on any level. */
  private static final Pattern ON_ANDROID =
      Pattern.compile(
          "java/(io|math|nio|security|sql|text|time|util|awt/font)/.*"
              + "|java/lang/((annotation|constant|invoke|ref|reflect|runtime)/.*"
              + "|(?!Module|ProcessHandle)[^/]*)"
              + "|java/net/[^/]*|java/beans/(Indexed)?PropertyChange.*"
              + "|javax/(crypto|net|security|sql)/.*"
              + "|javax/xml/((datatype|namespace|parsers|transform|validation|xpath)/.*|[^/]*)"
              + "|org/w3c/dom/.*|org/xml/sax/.*|sun/misc/Unsafe"
              // The JDK's own reflection and proxies look these up through the app's loader.
              + "|jdk/internal/reflect/.*");

  /** Classes, and members as {@code class.member}, that came after this level. */
  private final Set<String> newer = new HashSet<>();

  private JavaLibrary() {}

  static JavaLibrary builtIn(int api) throws IOException {
    var library = new JavaLibrary();
    try (InputStream in = JavaLibrary.class.getResourceAsStream("java-api-levels.tsv")) {
      new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split("\t"))
          .filter(row -> Integer.parseInt(row[2]) > api)
          .forEach(row -> library.newer.add(row[1].equals("*") ? row[0] : row[0] + "." + row[1]));
    }
    return library;
  }

  static JavaLibrary fromSdk(Path apiVersions, int api) throws IOException {
    var library = new JavaLibrary();
    try (InputStream in = Files.newInputStream(apiVersions)) {
      XMLStreamReader xml = XMLInputFactory.newDefaultFactory().createXMLStreamReader(in);
      String type = "";
      while (xml.hasNext()) {
        if (xml.next() != XMLStreamReader.START_ELEMENT) {
          continue;
        }
        String tag = xml.getLocalName();
        String name = xml.getAttributeValue(null, "name");
        String since = xml.getAttributeValue(null, "since");
        if (tag.equals("class")) {
          type = name;
        }
        // A minor release, such as 36.1, is newer than its level.
        if (since != null && type.startsWith("java") && Double.parseDouble(since) > api) {
          library.newer.add(tag.equals("class") ? type : type + "." + name);
        }
      }
    } catch (XMLStreamException | NumberFormatException e) {
      throw new IOException(apiVersions + " is damaged: " + e.getMessage(), e);
    }
    return library;
  }

  boolean has(String type) {
    return !newer.contains(type) && ON_ANDROID.matcher(type).matches();
  }

  /** Whether a declaration, a field's name or a method's name and descriptor, came later. */
  boolean isNewer(String type, String member) {
    return newer.contains(type) || newer.contains(type + "." + member);
  }
}
