package io.nightgrid.launcher.dialect.command;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.storage.checkpoint.SolverDump;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs any program, and goes by its exit code. It resumes only if it saves its own state. */
public final class CommandDialect implements Dialect {
  private final RunDirectoryLayout layout;
  private final List<String> args;
  private final Optional<SelfSavingDumpProtocol> dumps;

  public CommandDialect(JobOrder job, RunDirectoryLayout layout) {
    this.layout = layout;
    this.args = job.args();
    this.dumps = SelfSavingDumpProtocol.of(job, DumpProtocol.Frequency.PERIODIC, path -> false);
  }

  @Override
  public List<String> prepare(@Nullable SolverDump from) {
    dumps.ifPresent(SelfSavingDumpProtocol::reset);
    var arguments = new ArrayList<>(args);
    if (!layout.input().isNone()) {
      arguments.add(0, layout.inputArgument());
    }
    return arguments;
  }

  @Override
  public Optional<DumpProtocol> dumps() {
    return dumps.map(DumpProtocol.class::cast);
  }

  @Override
  public AttemptVerdict classifyExit(SolverExit exit) {
    return dumps.flatMap(own -> own.classifyExit(exit)).orElseGet(() -> fromExitStatus(exit));
  }

  public static AttemptVerdict fromExitStatus(SolverExit exit) {
    AttemptVerdict verdict = AttemptVerdict.fromExitStatus("The command", exit);
    if (!exit.endedBySigterm()) {
      return verdict;
    }
    String message =
        verdict.kind() == Kind.FAILED ? verdict.message() : "The command exited with code 143.";
    return new AttemptVerdict(Kind.FAILED, message, 143)
        .withRemark("That code means SIGTERM, which \"kill 0\" sends to the script itself too.");
  }
}
