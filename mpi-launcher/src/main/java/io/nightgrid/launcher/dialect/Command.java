package io.nightgrid.launcher.dialect;

import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Any program. Its exit code says how it went, and it resumes only if it saves its own state. */
final class Command implements Dialect {
  private final InputPath input;
  private final List<String> args;
  private final Optional<SelfSavedDumps> dumps;

  Command(InputPath input, JobOrder job) {
    this.input = input;
    this.args = job.args();
    this.dumps = SelfSavedDumps.of(job, Dumps.Frequency.PERIODIC, path -> false);
  }

  @Override
  public List<String> prepare(@Nullable Dump from) {
    dumps.ifPresent(SelfSavedDumps::reset);
    var arguments = new ArrayList<>(args);
    if (!input.isNone()) {
      arguments.add(0, input.name().startsWith("-") ? "./" + input.name() : input.name());
    }
    return arguments;
  }

  @Override
  public Optional<Dumps> dumps() {
    return dumps.map(Dumps.class::cast);
  }

  @Override
  public Verdict judge(Exit exit) {
    return dumps.flatMap(own -> own.judge(exit)).orElseGet(() -> byStatus(exit));
  }

  /** Judges any program of the job's own. */
  static Verdict byStatus(Exit exit) {
    Verdict verdict = Verdict.byStatus("The command", exit);
    if (!exit.endedBySigterm()) {
      return verdict;
    }
    String message =
        verdict.kind() == Kind.FAILED ? verdict.message() : "The command exited with code 143.";
    return new Verdict(Kind.FAILED, message, 143)
        .adding("That code means SIGTERM, which \"kill 0\" sends to the script itself too.");
  }
}
