/** Starts a control plane, the operator and agents as local processes. */
package io.nightgrid.e2e.cluster;
