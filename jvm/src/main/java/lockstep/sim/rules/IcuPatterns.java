package lockstep.sim.rules;

import lockstep.dex.Guards;

/** As in ICU's regular expression grammar, which Android's Pattern uses on every level. */
final class IcuPatterns extends Rule {

  IcuPatterns() {
    super(
        "icu-patterns",
        Range.from(1, ANY_TARGET),
        "Android compiles patterns with ICU, which refuses some that a JDK takes, such as a bare"
            + " closing brace.",
        "Escape braces that stand for themselves, bound the length of a look-behind, and leave out"
            + " UNICODE_CHARACTER_CLASS.");
  }

  @Override
  void enforce() {
    Guards.onPatternRefused =
        refusal -> {
          if (isInForce()) {
            throw refuse(refusal);
          }
        };
  }
}
