package io.nightgrid.launcher.dialect.custom;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.process.RankProcessTable;
import io.nightgrid.launcher.process.StepCommandRunner.StepResult;
import io.nightgrid.launcher.rundirectory.HostRankRange;
import io.nightgrid.protocol.order.CustomDialectOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A solver whose dialect the site has declared in its Solver. */
public final class CustomDialectDriver implements Dialect {
  private final RunOrder order;
  private final CustomDialectOrder custom;
  private final Path workDir;
  private final CustomStepRunner steps;
  private final CustomDumpFileScanner files;
  private final CustomDumpProtocol dumps;

  public CustomDialectDriver(RunOrder order, CustomDialectOrder custom, RunDirectoryLayout layout)
      throws JobSetupException {
    this.order = order;
    this.custom = custom;
    this.workDir = layout.workDir();
    this.steps = new CustomStepRunner(order, custom, layout);
    CustomDialectOrder.Checkpoint checkpoint = custom.checkpoint();

    var setFiles =
        compile(order, "checkpoint.files", checkpoint == null ? null : checkpoint.files());
    var rankFiles = compile(order, "rankFiles", custom.rankFiles());
    int firstRank = HostRankRange.of(order).firstRank();
    this.files = new CustomDumpFileScanner(workDir, setFiles, rankFiles, firstRank);
    var processes = new RankProcessTable(layout.scratch());
    Duration newestSetTimeout = order.checkpoint().slotLength().dividedBy(4);
    this.dumps = new CustomDumpProtocol(checkpoint, files, processes, steps, newestSetTimeout);
  }

  private static @Nullable Pattern compile(RunOrder order, String field, @Nullable String regex)
      throws JobSetupException {
    try {
      return regex == null ? null : Pattern.compile(regex, Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw new JobSetupException(
          "spec.custom.%s of Solver %s is no regular expression: %s. Correct it."
              .formatted(field, order.solver().name(), e.getDescription()),
          e);
    }
  }

  @Override
  public Optional<CommandStep> stepBefore() {
    return Optional.ofNullable(custom.before()).map(text -> steps.step("before", text, ""));
  }

  @Override
  public Optional<CommandStep> stepAfter() {
    return Optional.ofNullable(custom.after()).map(text -> steps.step("after", text, ""));
  }

  @Override
  public List<Path> libraries(Path executable) throws HostFaultException {
    List<Path> libraries = custom.libraries().stream().map(Path::of).toList();
    for (Path library : libraries) {
      if (!Files.isReadable(library)) {
        throw new HostFaultException(
            Missing.SOLVER,
            ("There is no file %s that the job's user may read. Install it on every host, or"
                    + " correct spec.custom.libraries of Solver %s.")
                .formatted(library, order.solver().name()));
      }
    }
    return libraries;
  }

  @Override
  public List<String> prepare(@Nullable SolverDump from) throws IOException {
    var arguments = new ArrayList<>(steps.fill(custom.args(), ""));
    CustomDialectOrder.Checkpoint checkpoint = custom.checkpoint();
    Optional<String> set = Optional.ofNullable(from).flatMap(CustomDumpProtocol::setOf);
    if (checkpoint != null && checkpoint.requestFile() != null) {
      Files.deleteIfExists(workDir.resolve(checkpoint.requestFile()));
    }
    if (checkpoint != null && set.isPresent()) {
      prepareResume(checkpoint, set.get());
      arguments.addAll(steps.fill(checkpoint.resumeArgs(), set.get()));
    }
    arguments.addAll(order.job().args());
    dumps.reset();
    steps.markStart();
    return arguments;
  }

  private void prepareResume(CustomDialectOrder.Checkpoint checkpoint, String set)
      throws IOException {
    files.removeLaterThan(set);
    String text = checkpoint.beforeResume();
    if (text != null) {
      StepResult result = steps.run("beforeResume", text, set);
      if (result.status() != 0) {
        // The job has work to lose, and another host may do better.
        throw new IOException(
            "The step beforeResume of Solver %s exited with code %d.%s"
                .formatted(order.solver().name(), result.status(), result.outputSentence()));
      }
    }
  }

  @Override
  public Optional<DumpProtocol> dumps() {
    return Optional.of(dumps);
  }

  @Override
  public void onOutputLine(String line) {
    steps.onOutputLine(line);
  }

  @Override
  public OptionalDouble percentDone() {
    return steps.recentProgress();
  }

  @Override
  public AttemptVerdict classifyExit(SolverExit exit) {
    boolean stopped = dumps.wasAsked() && hasStoppedCodes(exit);
    String name = "Solver " + order.solver().name();
    if (!exit.isClean() && !stopped) {
      return failure(name, exit);
    }
    var stoppedOnRequest = new AttemptVerdict(Kind.STOPPED, name + " stopped on request.");
    var finished = new AttemptVerdict(Kind.FINISHED, name + " finished.", 0);
    String test = custom.finished();
    if (test == null) {
      return dumps.wasAsked() ? stoppedOnRequest : finished;
    }
    try {
      StepResult answer = steps.run("finished", test, "");
      if (answer.status() == 0) {
        return finished;
      }
      return dumps.wasAsked() ? stoppedOnRequest : unfinished(name, answer, exit);
    } catch (IOException e) {
      return AttemptVerdict.interrupted(
          "The solver's end is unknown. " + FileSystemUtil.describe(e));
    }
  }

  private boolean hasStoppedCodes(SolverExit exit) {
    CustomDialectOrder.Checkpoint checkpoint = custom.checkpoint();
    // One rank may get the request in time to report it, and another not.
    return checkpoint != null
        && exit.recorded().size() == exit.ranks()
        && exit.recorded().stream()
            .map(SolverExit.Rank::status)
            .allMatch(status -> status == 0 || checkpoint.stoppedExitCodes().contains(status));
  }

  /** Across hosts, a fault of the network looks like an error of the solver's. */
  private AttemptVerdict failure(String name, SolverExit exit) {
    return order.gang().members().size() > 1
        ? AttemptVerdict.unexplainedExit(name, exit)
        : AttemptVerdict.fromKillOrExitStatus(name, exit);
  }

  private static AttemptVerdict unfinished(String name, StepResult answer, SolverExit exit) {
    String why = answer.output().isBlank() ? "Its output ends:\n" + exit.tail() : answer.output();
    return new AttemptVerdict(
        Kind.FAILED, "%s returned 0 without having reached its end. %s".formatted(name, why));
  }
}
