/** The soak test, which injects random faults into a local cluster while jobs run. */
package io.nightgrid.e2e.soak;
