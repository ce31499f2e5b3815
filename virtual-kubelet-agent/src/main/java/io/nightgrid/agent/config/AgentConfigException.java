package io.nightgrid.agent.config;

/** The configuration is wrong. The message names the file, the line, the key and the remedy. */
public final class AgentConfigException extends RuntimeException {
  AgentConfigException(String message) {
    super(message);
  }
}
