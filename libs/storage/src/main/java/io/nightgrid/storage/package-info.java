/**
 * Everything that Nightgrid keeps in a job's folder, on a shared file system or in S3: the list of
 * inputs, the store with its checkpoints and logs, and the results. A stored format belongs here,
 * so that the CLI reads it with the code by which the launcher writes it. Code that needs a running
 * solver belongs in the launcher, and transfers to and from a user's machine belong in the CLI.
 *
 * <p>Start at {@link io.nightgrid.storage.JobStorageFactory}.
 */
package io.nightgrid.storage;
