package lockstep.dex;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/** The device's clock, for java.time. */
public final class DeviceClock extends Clock {
  private final ProcessHooks hooks;
  private final ZoneId zone;

  public DeviceClock(ProcessHooks hooks, ZoneId zone) {
    this.hooks = hooks;
    this.zone = zone;
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  @Override
  public Clock withZone(ZoneId other) {
    return new DeviceClock(hooks, other);
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(hooks.currentTimeMillis());
  }
}
