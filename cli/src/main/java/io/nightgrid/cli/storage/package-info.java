/** Opens a job's folder or bucket, given its DynaJob. */
package io.nightgrid.cli.storage;
