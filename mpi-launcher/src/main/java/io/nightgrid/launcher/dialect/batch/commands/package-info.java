/** The commands of LSF and Slurm with which a batch script starts tasks on its hosts. */
package io.nightgrid.launcher.dialect.batch.commands;
