/** Reads {@code #SBATCH} directives. */
package io.nightgrid.batch.slurm;
