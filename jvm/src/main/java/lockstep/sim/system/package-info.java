/**
 * Our model of Android's system server. The framework's real client code calls it through the same
 * binder interfaces as on a phone.
 */
package lockstep.sim.system;
