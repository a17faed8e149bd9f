/**
 * Loads one level's framework classes and binds their methods: to their own code, to one of
 * Robolectric's shadows, or to a hook of ours. This package lives outside the framework's class
 * loader, so it imports nothing from Android.
 */
package lockstep.sim.link;
