/** The app's process: its threads, its time, and how it starts and ends. */
package lockstep.sim.process;
