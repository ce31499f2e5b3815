package io.nightgrid.launcher.dialect.custom;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.RankProcesses;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.Dumps;
import io.nightgrid.launcher.dialect.Exit;
import io.nightgrid.launcher.dialect.Verdict;
import io.nightgrid.launcher.dialect.custom.StepRunner.Ended;
import io.nightgrid.launcher.dialect.custom.StepRunner.Step;
import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.protocol.order.CustomDialectOrder;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A solver whose dialect the site has declared in its Solver. */
public final class CustomSolver implements Dialect {
  private final RunOrder order;
  private final CustomDialectOrder custom;
  private final Path workDir;
  private final DeclaredSteps steps;
  private final CheckpointFiles files;
  private final ProgressSampler progress;
  private final CustomDumps dumps;

  public CustomSolver(
      RunOrder order, CustomDialectOrder custom, Path scratch, Path workDir, StepRunner runner)
      throws JobException {
    this.order = order;
    this.custom = custom;
    this.workDir = workDir;
    InputPath input = InputPath.parse(order.job().input());
    this.steps = new DeclaredSteps(order, custom, input, scratch, workDir, runner);
    CustomDialectOrder.Checkpoint checkpoint = custom.checkpoint();
    int firstRank =
        order.gang().members().stream()
            .limit(order.target().hostIndex())
            .mapToInt(GangOrder.Member::ranks)
            .sum();
    this.files =
        new CheckpointFiles(
            workDir,
            compile(order, "checkpoint.files", checkpoint == null ? null : checkpoint.files()),
            compile(order, "rankFiles", custom.rankFiles()),
            firstRank);
    this.progress = new ProgressSampler(steps::percentDone);
    this.dumps =
        new CustomDumps(
            checkpoint,
            files,
            new RankProcesses(scratch),
            progress,
            order.checkpoint().slotLength().dividedBy(4));
  }

  private static @Nullable Pattern compile(RunOrder order, String field, @Nullable String regex)
      throws JobException {
    try {
      return regex == null ? null : Pattern.compile(regex, Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw new JobException(
          "spec.custom.%s of Solver %s is no regular expression: %s. Correct it."
              .formatted(field, order.solver().name(), e.getDescription()),
          e);
    }
  }

  /** Returns the step that the leader runs before the solver first starts. */
  public Optional<Step> before() {
    return Optional.ofNullable(custom.before()).map(text -> steps.step("before", text, ""));
  }

  /** Returns the step that the leader runs on all hosts' files once the solver has finished. */
  public Optional<Step> after() {
    return Optional.ofNullable(custom.after()).map(text -> steps.step("after", text, ""));
  }

  @Override
  public List<Path> libraries(Path executable) throws JobException {
    List<Path> libraries = custom.libraries().stream().map(Path::of).toList();
    for (Path library : libraries) {
      if (!Files.isReadable(library)) {
        throw new JobException(
            ("There is no file %s that the job's user may read. Install it on every host, or"
                    + " correct spec.custom.libraries of Solver %s.")
                .formatted(library, order.solver().name()));
      }
    }
    return libraries;
  }

  @Override
  public List<String> prepare(@Nullable Dump from) throws IOException {
    var arguments = new ArrayList<>(steps.fill(custom.args(), ""));
    CustomDialectOrder.Checkpoint checkpoint = custom.checkpoint();
    Optional<String> set = Optional.ofNullable(from).flatMap(CustomDumps::setOf);
    if (checkpoint != null && checkpoint.requestFile() != null) {
      Files.deleteIfExists(workDir.resolve(checkpoint.requestFile()));
    }
    if (checkpoint != null && set.isPresent()) {
      readyResume(checkpoint, set.get());
      arguments.addAll(steps.fill(checkpoint.resumeArgs(), set.get()));
    }
    arguments.addAll(order.job().args());
    dumps.reset();
    steps.markStart();
    return arguments;
  }

  private void readyResume(CustomDialectOrder.Checkpoint checkpoint, String set)
      throws IOException {
    files.removeLaterThan(set);
    String text = checkpoint.beforeResume();
    if (text != null) {
      Ended ended = steps.run("beforeResume", text, set);
      if (ended.status() != 0) {
        // The job has work to lose, and another host may do better.
        throw new IOException(
            "The step beforeResume of Solver %s exited with code %d.%s"
                .formatted(order.solver().name(), ended.status(), ended.quoted()));
      }
    }
  }

  @Override
  public Optional<Dumps> dumps() {
    return Optional.of(dumps);
  }

  @Override
  public void observe(String line) {
    steps.observe(line);
  }

  @Override
  public OptionalDouble percentDone() {
    return progress.recent();
  }

  @Override
  public Verdict judge(Exit exit) {
    boolean stopped = dumps.wasAsked() && hasStoppedCodes(exit);
    if (!exit.isClean() && !stopped) {
      return failure(exit);
    }
    String name = "Solver " + order.solver().name();
    var left = new Verdict(Kind.STOPPED, name + " stopped on request.");
    var finished = new Verdict(Kind.FINISHED, name + " finished.", 0);
    String test = custom.finished();
    if (test == null) {
      return dumps.wasAsked() ? left : finished;
    }
    try {
      Ended answer = steps.run("finished", test, "");
      if (answer.status() == 0) {
        return finished;
      }
      return dumps.wasAsked() ? left : unfinished(name, answer, exit);
    } catch (IOException e) {
      return new Verdict(Kind.INTERRUPTED, "The solver's end is unknown. " + Disk.explain(e));
    }
  }

  private boolean hasStoppedCodes(Exit exit) {
    CustomDialectOrder.Checkpoint checkpoint = custom.checkpoint();
    // One rank may get the request in time to report it, and another not.
    return checkpoint != null
        && exit.recorded().size() == exit.ranks()
        && exit.recorded().stream()
            .map(Exit.Rank::status)
            .allMatch(status -> status == 0 || checkpoint.stoppedExitCodes().contains(status));
  }

  /** Across hosts, a fault of the network looks like an error of the solver's. */
  private Verdict failure(Exit exit) {
    String name = "Solver " + order.solver().name();
    return order.gang().members().size() > 1
        ? Verdict.wordless(name, exit)
        : exit.killed().map(Verdict::killed).orElseGet(() -> Verdict.byStatus(name, exit));
  }

  private static Verdict unfinished(String name, Ended answer, Exit exit) {
    String why = answer.output().isBlank() ? "Its output ends:\n" + exit.tail() : answer.output();
    return new Verdict(
        Kind.FAILED, "%s returned 0 without having reached its end. %s".formatted(name, why));
  }
}
