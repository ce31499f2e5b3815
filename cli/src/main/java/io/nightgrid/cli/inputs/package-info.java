/** What submit, resume and retry share about a job's input files. */
package io.nightgrid.cli.inputs;
