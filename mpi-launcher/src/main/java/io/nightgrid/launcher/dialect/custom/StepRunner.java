package io.nightgrid.launcher.dialect.custom;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Runs a short command on this host, as the job's user and with the ranks' variables. */
public interface StepRunner {
  /**
   * Waits for the command, and returns all that it has printed.
   *
   * @throws IOException also if it has not ended within the limit
   */
  StepResult capture(Step step, Duration limit) throws IOException;

  /**
   * A command beside the solver itself.
   *
   * @param name the field that gives it, such as "before"
   * @param variables set over the ranks' own
   */
  record Step(String name, List<String> command, Path workDir, Map<String, String> variables) {}

  /** A command's exit status, and its output or the end of it. */
  record StepResult(int status, String output) {
    /** Returns the output as the last sentence of a message; empty if there is none. */
    public String outputSentence() {
      return output.isBlank() ? "" : " Its output ends:\n" + output;
    }
  }
}
