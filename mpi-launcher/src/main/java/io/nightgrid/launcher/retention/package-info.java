/** Frees the space that the stores of ended jobs take. */
package io.nightgrid.launcher.retention;
