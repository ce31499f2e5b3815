/** Writes escaped text, tables, progress bars, JSON and YAML. */
package io.nightgrid.cli.terminal;
