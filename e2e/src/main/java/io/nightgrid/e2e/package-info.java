/**
 * Everything that runs Nightgrid as a whole: the local cluster, the demo, the soak test, the
 * benchmarks and the simulation. The end-to-end tests are built on it. None of it is shipped.
 */
package io.nightgrid.e2e;
