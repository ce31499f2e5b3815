/**
 * The kubectl plugin, {@code kubectl nightgrid}: every command that an engineer or an administrator
 * types. Each verb has a package with a {@code Command} class for its options and help, and is
 * listed in {@link io.nightgrid.cli.Main}. The plugin reaches the cluster only through {@code
 * libs/kubectl}, and leaves scheduling decisions to the operator.
 */
package io.nightgrid.cli;
