package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.Dialect.CommandStep;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs the job's or the Solver's commands on this host. A step gets the ranks' variables. */
public final class StepCommandRunner {
  private final ChildProcessTracker processes = new ChildProcessTracker();
  private final RunOrder order;
  private final Path scratch;
  private final String input;

  public StepCommandRunner(RunOrder order, RunDirectoryLayout layout) {
    this.order = order;
    this.scratch = layout.scratch();
    this.input = layout.input().name();
  }

  /** Waits for the command, appends its output to the log, and ends what it has left running. */
  public StepResult run(CommandStep step, Path log, Consumer<String> observer)
      throws IOException, InterruptedException {
    Process process = start(step, ProcessBuilder.Redirect.PIPE);
    var output =
        ProcessOutputRelay.start(process.getInputStream(), new CappedLogFile(log), observer);
    int status = process.waitFor();
    processes.killStarted();
    return new StepResult(status, output.awaitTail());
  }

  /** Returns all that a short command prints, or fails if it outlasts the limit. */
  public synchronized StepResult capture(CommandStep step, Duration limit) throws IOException {
    Path output = scratch.resolve("step-output");
    try {
      Process process = start(step, ProcessBuilder.Redirect.to(output.toFile()));
      boolean ended = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
      processes.killStarted();
      if (!ended) {
        throw new IOException(
            "A step of Solver %s did not end within %d s."
                .formatted(order.solver().name(), limit.toSeconds()));
      }
      return new StepResult(
          process.exitValue(), new String(Files.readAllBytes(output), UTF_8).strip());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("A step of the Solver was interrupted.");
    }
  }

  private Process start(CommandStep step, ProcessBuilder.Redirect output) throws IOException {
    JobEnvironment environment = JobEnvironment.of(order, System.getenv(), scratch, input);
    Map<String, String> variables = new TreeMap<>(environment.base());
    variables.putAll(environment.ranks());
    variables.putAll(step.variables());
    variables.put("NIGHTGRID_JOB_NAME", order.job().name());
    Files.createDirectories(JobEnvironment.home(scratch));
    Files.createDirectories(JobEnvironment.tmp(scratch));
    // The shell only finds the program, on the job's own PATH. It reads none of the words.
    var words = new ArrayList<>(List.of("/bin/sh", "-c", "exec \"$@\"", step.name()));
    words.addAll(step.command());
    var builder = new ProcessBuilder(ChildProcessTracker.inOwnGroup(words));
    builder.directory(step.workDir().toFile());
    return processes.start(builder.redirectErrorStream(true).redirectOutput(output), variables);
  }

  /** Kills the command with all that it started, or keeps it from starting. */
  public void halt() throws InterruptedException {
    processes.halt();
  }

  /**
   * Runs a Solver's {@code postExec} in a container, where there is no agent to run it. It gets one
   * checkpoint slot. A failure is logged, and doesn't affect the job.
   */
  public static void runPostExec(RunOrder order, Path scratch) throws InterruptedException {
    List<String> command = order.solver().postExec();
    if (command.isEmpty()) {
      return;
    }
    var processes = new ChildProcessTracker();
    try {
      var builder = new ProcessBuilder(command).directory(scratch.toFile()).inheritIO();
      Process hook =
          processes.start(builder, JobEnvironment.of(order, System.getenv(), scratch, "").base());
      if (!hook.waitFor(order.checkpoint().slotLength().toMillis(), TimeUnit.MILLISECONDS)) {
        PodLog.info("postExec has not ended within a slot, and is killed.");
      } else if (hook.exitValue() != 0) {
        PodLog.info("postExec exited with %d.".formatted(hook.exitValue()));
      }
    } catch (IOException e) {
      PodLog.info("postExec can't be run: " + FileSystemUtil.describe(e));
    } finally {
      processes.halt();
    }
  }

  /** A command's exit status, and its output or the end of it. */
  public record StepResult(int status, String output) {
    /** Returns the output as the last sentence of a message; empty if there is none. */
    public String outputSentence() {
      return output.isBlank() ? "" : " Its output ends:\n" + output;
    }

    /** Fails the job, with a message that has places for the status and the output. */
    public AttemptVerdict toFailure(String message) {
      return new AttemptVerdict(Kind.FAILED, message.formatted(status, outputSentence()), status);
    }
  }
}
