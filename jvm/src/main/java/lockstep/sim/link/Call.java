package lockstep.sim.link;

import java.lang.invoke.MethodType;
import java.util.List;

/**
 * One call, as a {@link Hook} sees it. Arguments are found by name or type, because their number
 * and order differ between levels.
 */
public final class Call {
  /** The method that is being called. Its parameters' names are read from {@code owner}. */
  public record Site(Class<?> owner, String name, MethodType type) {}

  private final Site site;
  private final Object self;
  private final Object[] args;
  private final Hook next;

  public Call(Site site, Object self, Object[] args, Hook next) {
    this.site = site;
    this.self = self;
    this.args = args;
    this.next = next;
  }

  Call leadingTo(Hook inner) {
    return new Call(site, self, args, inner);
  }

  public String name() {
    return site.name;
  }

  public Class<?> returnType() {
    return site.type.returnType();
  }

  /** The receiver, or null for a static method. */
  @SuppressWarnings("unchecked")
  public <T> T self() {
    return (T) self;
  }

  /** The arguments. A change to them is seen by {@link #proceed}. */
  public Object[] args() {
    return args;
  }

  @SuppressWarnings("unchecked")
  public <T> T arg(int index) {
    return (T) args[index];
  }

  /** The first argument of this type, or null. */
  public <T> T arg(Class<T> type) {
    for (Object arg : args) {
      if (type.isInstance(arg)) {
        return type.cast(arg);
      }
    }
    return null;
  }

  /** The argument with the first of these names that this level has, or null. */
  public <T> T arg(String... names) {
    List<String> parameters = ParameterNames.of(site.owner, site.name, site.type);
    for (String name : names) {
      int index = parameters.indexOf(name);
      if (index >= 0) {
        return arg(index);
      }
    }
    return null;
  }

  /** An int argument, which later levels may have widened to a long; 0 if this level lacks it. */
  public int number(String... names) {
    Number number = arg(names);
    return number == null ? 0 : number.intValue();
  }

  public boolean flag(String... names) {
    return Boolean.TRUE.equals(arg(names));
  }

  /** Runs what would have run without this hook. */
  public Object proceed() throws Throwable {
    return next.run(this);
  }
}
