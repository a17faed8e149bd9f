package lockstep.sim.rules;

import android.content.res.AssetManager;
import android.content.res.Resources;
import android.content.res.XmlResourceParser;
import android.util.TypedValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import lockstep.sim.link.Reflect;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;

/**
 * An element of a binary manifest. Attributes go by resource id, since shrinkers drop the names.
 */
record ManifestElement(String tag, Map<Integer, String> attributes, List<ManifestElement> nested) {
  private static final String FILE = "AndroidManifest.xml";

  static ManifestElement ofApk(String path) {
    AssetManager assets = Reflect.create(AssetManager.class);
    return read(assets, Reflect.<Integer>call(assets, "addAssetPath", path));
  }

  static ManifestElement ofFramework() {
    return read(AssetManager.getSystem(), 0);
  }

  @SuppressWarnings("deprecation") // The other ways to get Resources need a running app.
  private static ManifestElement read(AssetManager assets, int cookie) {
    try (XmlResourceParser xml = assets.openXmlResourceParser(cookie, FILE)) {
      while (xml.getEventType() != XmlPullParser.START_TAG) {
        xml.next();
      }
      return read(xml, new Resources(assets, null, null));
    } catch (IOException | XmlPullParserException e) {
      throw Reflect.rethrow(e);
    }
  }

  private static ManifestElement read(XmlResourceParser xml, Resources resources)
      throws IOException, XmlPullParserException {
    var element = new ManifestElement(xml.getName(), new HashMap<>(), new ArrayList<>());
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      element.attributes.put(xml.getAttributeNameResource(i), value(xml, i, resources));
    }
    while (xml.next() != XmlPullParser.END_TAG) {
      if (xml.getEventType() == XmlPullParser.START_TAG) {
        element.nested.add(read(xml, resources));
      }
    }
    return element;
  }

  private static String value(XmlResourceParser xml, int index, Resources resources) {
    int reference = xml.getAttributeResourceValue(index, 0);
    if (reference == 0) {
      return xml.getAttributeValue(index);
    }
    try {
      var value = new TypedValue();
      resources.getValue(reference, value, true);
      return String.valueOf(value.coerceToString());
    } catch (Resources.NotFoundException inASplit) {
      return "";
    }
  }

  /** Null if the element does not have it. */
  String get(int attribute) {
    return attributes.get(attribute);
  }

  Stream<ManifestElement> children(String... tags) {
    return nested.stream().filter(child -> Arrays.asList(tags).contains(child.tag));
  }

  /** One attribute of every child with this tag that has it. */
  List<String> values(String childTag, int attribute) {
    return children(childTag).map(child -> child.get(attribute)).filter(Objects::nonNull).toList();
  }
}
