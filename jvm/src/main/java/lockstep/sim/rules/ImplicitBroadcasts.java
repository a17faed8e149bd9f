package lockstep.sim.rules;

import android.content.Intent;

/** As in BroadcastQueue, for the broadcasts that the app sends. */
final class ImplicitBroadcasts extends Rule {

  ImplicitBroadcasts() {
    super(
        "implicit-broadcasts",
        Range.from(26, 26),
        "A broadcast that names no package or component does not reach the receivers in the"
            + " manifest.",
        "Give the intent a package, or register the receiver at run time.");
  }

  @Override
  void enforce() {
    app.system.broadcasts().wakeAppOnlyFor(intent -> !isInForce() || isExplicit(intent));
  }

  private boolean isExplicit(Intent intent) {
    boolean explicit = intent.getComponent() != null || intent.getPackage() != null;
    if (!explicit) {
      report();
    }
    return explicit;
  }
}
