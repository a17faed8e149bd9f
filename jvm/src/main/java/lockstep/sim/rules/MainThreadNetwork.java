package lockstep.sim.rules;

import android.os.NetworkOnMainThreadException;
import dalvik.system.BlockGuard;

/** StrictMode's own check, asked where Android's resolver and sockets ask it. */
final class MainThreadNetwork extends Rule {

  MainThreadNetwork() {
    super(
        "main-thread-network",
        Range.from(1, 11),
        "Resolving a name or connecting on the main thread throws NetworkOnMainThreadException.",
        "Do network work on a background thread.");
  }

  @Override
  void enforce() {
    app.network.check(
        host -> {
          try {
            if (isInForce()) {
              BlockGuard.getThreadPolicy().onNetwork();
            }
          } catch (NetworkOnMainThreadException refusal) {
            throw refuse(refusal);
          }
        });
  }
}
