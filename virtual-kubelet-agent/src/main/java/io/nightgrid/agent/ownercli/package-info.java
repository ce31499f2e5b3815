/** The owner's command, {@code nightgrid-desktop}, which talks to package {@code owner}. */
package io.nightgrid.agent.ownercli;
