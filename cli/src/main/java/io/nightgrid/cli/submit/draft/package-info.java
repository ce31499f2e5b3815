/** Turns submit's options into manifests, without the cluster. */
package io.nightgrid.cli.submit.draft;
