package org.lockstep.levels;

/** Planted: the manifest makes it float and fixes its orientation, which level 26 alone refuses. */
public class Tip extends Page {}
