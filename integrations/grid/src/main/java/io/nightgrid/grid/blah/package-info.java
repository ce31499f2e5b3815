/** BLAH's back end for Nightgrid: submit, status, cancel, hold, resume and ping. */
package io.nightgrid.grid.blah;
