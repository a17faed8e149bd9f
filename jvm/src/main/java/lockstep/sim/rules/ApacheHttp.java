package lockstep.sim.rules;

import lockstep.dex.Guards;

/** As in the package parser's OrgApacheHttpLegacyUpdater. */
final class ApacheHttp extends Rule {

  ApacheHttp() {
    super(
        "apache-http",
        Range.from(28, 28),
        "The Apache HTTP client is no longer on the app's class path.",
        "Declare the library org.apache.http.legacy with uses-library, or move to another HTTP"
            + " client.");
  }

  @Override
  void switched() {
    Guards.hasApacheHttp =
        !isInForce()
            || app.components("uses-library")
                .anyMatch(
                    library -> "org.apache.http.legacy".equals(library.get(android.R.attr.name)));
  }

  @Override
  void inspect(Throwable fatal) {
    boolean missing =
        fatal instanceof ClassNotFoundException || fatal instanceof NoClassDefFoundError;
    if (missing
        && !Guards.hasApacheHttp
        && String.valueOf(fatal.getMessage())
            .matches(".*org.apache.(http|commons.(codec|logging)).*")) {
      report();
    }
  }
}
