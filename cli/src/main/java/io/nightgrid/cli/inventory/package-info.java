/** Reads a site's Nodes, pools, queues and jobs, for the administrators' verbs. */
package io.nightgrid.cli.inventory;
