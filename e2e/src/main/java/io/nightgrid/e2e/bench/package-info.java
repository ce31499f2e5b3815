/**
 * The benchmarks. {@code make bench-NAME} runs the class whose name ends in Benchmark in the
 * package NAME, without dashes.
 */
package io.nightgrid.e2e.bench;
