/** Android's version-dependent rules, a class each. docs/platform-rules.md lists them. */
package lockstep.sim.rules;
