/** Runs the real scheduler and job life cycle on a simulated clock, with no cluster. */
package io.nightgrid.e2e.simulation;
