/** What a batch script asks for, whichever batch system it was written for. */
package io.nightgrid.batch.model;
