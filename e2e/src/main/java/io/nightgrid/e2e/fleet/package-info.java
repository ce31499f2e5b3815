/** Simulates thousands of agents against a real API server, for the load benchmarks. */
package io.nightgrid.e2e.fleet;
