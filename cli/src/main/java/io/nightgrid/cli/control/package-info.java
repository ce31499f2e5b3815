/** The verbs that patch a job's spec: suspend, resume, stop, cancel, retry and top. */
package io.nightgrid.cli.control;
