/** The display and what is on it: windows, bars and the keyboard, input, the tree and pixels. */
package lockstep.sim.screen;
