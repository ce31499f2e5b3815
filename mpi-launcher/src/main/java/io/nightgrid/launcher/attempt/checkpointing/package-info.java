/** When and how the leader saves and restores the files of all hosts. */
package io.nightgrid.launcher.attempt.checkpointing;
