/** One LS-DYNA run's settings, file names, logs and processes. */
package io.nightgrid.launcher.dialect.lsdyna.run;
