/**
 * The agent, which stands in for a kubelet on a workstation. What belongs here is what must run on
 * that host: sensing its owner, running its pods as plain processes, and reporting it as a Node.
 * Scheduling belongs in the operator, and everything inside a pod in the launcher.
 */
package io.nightgrid.agent;
