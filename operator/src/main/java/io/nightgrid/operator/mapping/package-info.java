/** Converts Kubernetes resources to the scheduler's model. */
package io.nightgrid.operator.mapping;
