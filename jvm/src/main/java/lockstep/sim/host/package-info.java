/** Boots the framework and serves the protocol. */
package lockstep.sim.host;
