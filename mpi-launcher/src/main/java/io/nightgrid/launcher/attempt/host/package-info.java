/** What every host does with its own scratch folder and ranks when the leader asks. */
package io.nightgrid.launcher.attempt.host;
