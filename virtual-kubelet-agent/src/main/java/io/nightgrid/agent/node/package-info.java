/** Keeps this host's Node, Lease and pod statuses current in the API server. */
package io.nightgrid.agent.node;
