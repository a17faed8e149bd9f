package lockstep.sim.link;

import java.util.HashMap;
import java.util.Map;

/** Values for {@link Reflect#callNamed}, by the names that the framework gives its parameters. */
public final class Arguments {
  private final Map<String, Object> values = new HashMap<>();

  public static Arguments of(String name, Object value) {
    return new Arguments().and(name, value);
  }

  public Arguments and(String name, Object value) {
    values.put(name, value);
    return this;
  }

  Object get(String name) {
    return values.get(name);
  }
}
