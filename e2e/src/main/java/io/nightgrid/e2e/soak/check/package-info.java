/** Checks the promises of docs/architecture.md from outside the product. */
package io.nightgrid.e2e.soak.check;
