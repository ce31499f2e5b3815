/** The picocli mixins that several verbs share. */
package io.nightgrid.cli.options;
