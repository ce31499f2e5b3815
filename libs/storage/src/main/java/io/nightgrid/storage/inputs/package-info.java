/** Records a job's input files at submission, and copies and verifies them on each host. */
package io.nightgrid.storage.inputs;
