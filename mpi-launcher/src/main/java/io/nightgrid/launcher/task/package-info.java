/**
 * Shell text that a job has run on one of its hosts, as it would with ssh: MPI's daemons, and the
 * tasks of {@code srun} and {@code blaunch}. Strings here are {@link
 * io.nightgrid.launcher.task.ByteText}.
 */
package io.nightgrid.launcher.task;
