package lockstep.sim;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import lockstep.sim.link.AppThreadGroup;
import lockstep.sim.link.Channel;
import lockstep.sim.link.FrameworkLoader;
import lockstep.sim.link.Reflect;

/** The simulated device's entry point. It speaks docs/host-protocol.md on stdin and stdout. */
public final class Main {
  private static final long STACK_BYTES = 8 << 20;

  private Main() {}

  public static void main(String[] args) {
    openJdk();
    Channel channel = new Channel();
    new Thread(new AppThreadGroup(), () -> serve(channel), "main", STACK_BYTES).start();
    channel.readUntilClosed();
  }

  /** Android has no modules, so libraries reflect on any class of its {@code java.*}. */
  private static void openJdk() {
    for (String name : List.of("java.base", "java.logging", "java.sql", "java.xml")) {
      Module module = ModuleLayer.boot().findModule(name).orElseThrow();
      module.getPackages().forEach(each -> Reflect.call(module, "implAddOpensToAllUnnamed", each));
    }
  }

  private static void serve(Channel channel) {
    try {
      JsonObject boot = channel.next();
      ClassLoader framework = frameworkFor(boot);
      Thread.currentThread().setContextClassLoader(framework);
      framework
          .loadClass("lockstep.sim.host.Host")
          .getMethod("serve", JsonObject.class, Channel.class)
          .invoke(null, boot, channel);
    } catch (Throwable failure) {
      channel.fail(failure);
      Runtime.getRuntime().halt(1);
    }
  }

  private static ClassLoader frameworkFor(JsonObject boot) throws IOException {
    return new FrameworkLoader(
        Path.of(boot.get("framework").getAsString()), boot.get("api").getAsInt());
  }
}
