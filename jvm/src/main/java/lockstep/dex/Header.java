package lockstep.dex;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A class's place in the hierarchy: its superclass, if it has one, and then its interfaces. */
record Header(boolean isInterface, List<String> parents) {
  static String write(Map<String, Header> headers) {
    var text = new StringBuilder();
    headers.forEach(
        (type, header) -> {
          text.append(type).append(header.isInterface ? "\tinterface" : "\tclass");
          header.parents.forEach(parent -> text.append('\t').append(parent));
          text.append('\n');
        });
    return text.toString();
  }

  static Map<String, Header> read(String text) {
    var headers = new HashMap<String, Header>();
    for (String line : text.lines().toList()) {
      List<String> fields = List.of(line.split("\t"));
      headers.put(
          fields.get(0),
          new Header(fields.get(1).equals("interface"), fields.subList(2, fields.size())));
    }
    return headers;
  }
}
