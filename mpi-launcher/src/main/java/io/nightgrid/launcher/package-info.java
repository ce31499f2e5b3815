/**
 * The launcher is the first process of each pod of a gang. It stages the job's files, starts the
 * solver under MPI, takes and restores checkpoints, and reports how the attempt ended. What the CLI
 * also needs, such as the store and its formats, belongs in {@code libs/storage}.
 *
 * <p>Start reading at {@code attempt.AttemptRunner}. To add a solver, implement {@code
 * dialect.Dialect} in a package of its own, and name it in {@code dialect.factory.DialectFactory}.
 */
package io.nightgrid.launcher;
