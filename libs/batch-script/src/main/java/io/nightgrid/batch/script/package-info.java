/** Recognizes a batch script, and hands it to the reader of its batch system. */
package io.nightgrid.batch.script;
