package lockstep.sim.rules;

import lockstep.sim.system.InstallRefused;

/** As in the package manager's ParsedActivityUtils and ParsedServiceUtils. Providers are exempt. */
final class ExplicitExport extends Rule {
  ExplicitExport() {
    super(
        "exported",
        Range.from(31, 31),
        "An app is not installed if a component with an intent filter does not say whether it is"
            + " exported.",
        "Set android:exported on every activity, service and receiver that has an intent filter.");
  }

  @Override
  boolean isSwitchable() {
    return false;
  }

  @Override
  void enforce() {
    for (ManifestElement component :
        app.components("activity", "activity-alias", "service", "receiver").toList()) {
      // Android drops a filter that has no action.
      boolean filtered =
          component
              .children("intent-filter")
              .flatMap(filter -> filter.children("action"))
              .findAny()
              .isPresent();
      if (filtered && component.get(android.R.attr.exported) == null) {
        throw refuse(
            new InstallRefused(
                "INSTALL_PARSE_FAILED_MANIFEST_MALFORMED: "
                    + app.className(component)
                    + ": Targeting S+ (version 31 and above) requires that an explicit value for"
                    + " android:exported be defined when intent filters are present"));
      }
    }
  }
}
