/** How the leader follows the solver to its exit, and runs the steps around it. */
package io.nightgrid.launcher.attempt.execution;
