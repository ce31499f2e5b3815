/** The interfaces between the agent and the operating system. Start at {@link HostPlatform}. */
package io.nightgrid.agent.platform;
