/** The numbered manifests in a store: their format, and how they are committed and pruned. */
package io.nightgrid.storage.checkpoint;
