/** The rules for publishing a job's outputs, whatever the kind of storage. */
package io.nightgrid.storage.results;
