/** What a batch job inherits from the shell that submits it, and the Secret that carries it. */
package io.nightgrid.cli.submit.environment;
