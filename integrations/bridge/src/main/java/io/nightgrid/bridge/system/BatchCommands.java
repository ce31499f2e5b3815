package io.nightgrid.bridge.system;

import io.nightgrid.batch.process.ProgramResult;
import io.nightgrid.bridge.config.BridgeException;
import java.time.Duration;
import java.util.List;

/** Runs a batch system's commands. No shell reads their arguments. */
@FunctionalInterface
public interface BatchCommands {
  /** A busy controller answers slowly, and its commands try again by themselves for a while. */
  BatchCommands ON_PATH =
      command -> ProgramResult.run(Duration.ofMinutes(1), command.toArray(String[]::new));

  ProgramResult attempt(List<String> command);

  /** Returns what a command that must succeed has printed. */
  default String run(List<String> command) {
    ProgramResult result = attempt(command);
    if (result.status() != 0) {
      String name =
          command.stream().filter(word -> !word.matches("env|[-\\w]+=.*")).findFirst().orElse("");
      throw new BridgeException(
          "%s failed: %s".formatted(name, (result.errors() + " " + result.output()).strip()));
    }
    return result.output();
  }

  default String run(String... command) {
    return run(List.of(command));
  }
}
