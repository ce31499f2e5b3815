/**
 * The Quarkus application that connects the scheduler library to Kubernetes: caches, the planner
 * loop, reconcilers, pods and metrics. Code that reads or writes the API server belongs here, and
 * scheduling and lifecycle decisions belong in {@code libs/scheduler}.
 */
package io.nightgrid.operator;
