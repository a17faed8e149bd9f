package lockstep.sim.host;

import android.os.Build;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import lockstep.sim.link.Call;
import lockstep.sim.link.Hooks;
import lockstep.sim.link.Reflect;
import org.xml.sax.InputSource;

/** Does with the JDK what Android does with native code or data that the runtime here lacks. */
final class Natives {
  private static final Instant LAST_TRANSITION = Instant.parse("2038-01-01T00:00:00Z");

  private Natives() {}

  static void register() {
    Hooks.on("android.util.Xml", "parse", Natives::parseXml);
    Hooks.on("android.text.format.Time$TimeCalculator", "lookupZoneInfoData", Natives::zone);
    Hooks.on("android.os.StatFs", "restat", Natives::measureStorage);
    Hooks.on("android.os.StatFs", "__constructor__", Natives::measureStorage);
  }

  private static Object parseXml(Call call) throws Exception {
    var factory = javax.xml.parsers.SAXParserFactory.newDefaultNSInstance();
    var reader = factory.newSAXParser().getXMLReader();
    reader.setContentHandler(call.arg(org.xml.sax.ContentHandler.class));
    // Expat fetches no external entity.
    reader.setEntityResolver((name, place) -> new InputSource(Reader.nullReader()));
    InputSource source =
        switch (call.args()[0]) {
          case String text -> new InputSource(new StringReader(text));
          case Reader text -> new InputSource(text);
          default -> new InputSource(call.<InputStream>arg(0));
        };
    if (call.args().length == 3) {
      source.setEncoding(Reflect.get(call.args()[1], "expatName"));
    }
    reader.parse(source);
    return null;
  }

  /** From level 31, Robolectric's stand-in for the file of time zones is not in these jars. */
  private static Object zone(Call call) throws Throwable {
    if (Build.VERSION.SDK_INT < 31) {
      return call.proceed();
    }
    TimeZone zone = TimeZone.getTimeZone(call.<String>arg(0));
    java.time.zone.ZoneRules rules = zone.toZoneId().getRules();
    List<Instant> changes = new ArrayList<>(List.of(Instant.EPOCH));
    for (var next = rules.nextTransition(Instant.EPOCH);
        next != null && next.getInstant().isBefore(LAST_TRANSITION) && changes.size() < 256;
        next = rules.nextTransition(next.getInstant())) {
      changes.add(next.getInstant());
    }
    byte[] types = new byte[changes.size()];
    boolean[] summer = new boolean[changes.size()];
    for (int i = 0; i < types.length; i++) {
      types[i] = (byte) i;
      summer[i] = rules.isDaylightSavings(changes.get(i));
    }
    long[] times = changes.stream().mapToLong(Instant::getEpochSecond).toArray();
    int[] offsets =
        changes.stream().mapToInt(at -> rules.getOffset(at).getTotalSeconds()).toArray();
    return Reflect.call(
        call.returnType(), "createInstance", zone.getID(), times, types, offsets, summer);
  }

  /** Every volume has 32 GB, half of them free. */
  private static Object measureStorage(Call call) throws Throwable {
    int blocks = 8 << 20;
    org.robolectric.shadows.ShadowStatFs.registerStats(
        call.<String>arg(0), blocks, blocks / 2, blocks / 2);
    return call.proceed();
  }
}
