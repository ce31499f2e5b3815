/** The leader's and the followers' roles in one attempt, and the order of its steps. */
package io.nightgrid.launcher.attempt;
