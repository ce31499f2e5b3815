package io.nightgrid.launcher.dialect.lsdyna;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.RankError;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaLogParser;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.solverinput.lsdyna.control.DeckTerminationCriteria;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Decides why LS-DYNA has exited. It returns 0 in most cases, so its log decides.
 *
 * @param termination what the deck says of its end
 * @param toldToStop whether the solver may have got the launcher's switch to stop
 */
record LsDynaExitClassifier(
    LsDynaJobContext job,
    DeckTerminationCriteria termination,
    LsDynaLogParser.Summary log,
    boolean resumed,
    boolean toldToStop) {
  /** The log gives times to five digits. */
  private static final double ROUNDING = 1e-4;

  /** The solver's claim to have finished is believed this close to the deck's end time. */
  private static final double CLOSE_TO_END = 1e-2;

  AttemptVerdict classify(SolverExit exit) {
    boolean failed =
        log.failed() || exit.rankErrors().stream().anyMatch(rankError -> !rankError.detailed());
    Optional<RankError> refused =
        exit.rankErrors().stream().filter(RankError::aboutLicense).findFirst();
    String denial = refused.map(RankError::text).orElse(log.licenseDenial());
    // A solver that loses its license in mid-run may print the normal banner too.
    boolean orderly = exit.isClean() && log.normal() && !failed;
    if (orderly && (denial == null || toldToStop || isAtEnd())) {
      return normalTermination();
    }
    if (denial != null) {
      return new AttemptVerdict(Kind.LICENSE_DENIED, "LS-DYNA has no licence: " + denial);
    }
    return abnormalTermination(exit, failed);
  }

  private AttemptVerdict abnormalTermination(SolverExit exit, boolean failed) {
    boolean reportedError = failed || !log.error().isEmpty() || !exit.rankErrors().isEmpty();
    boolean hasDetail = exit.rankErrors().stream().anyMatch(RankError::detailed);
    // What MPI prints after a rank is killed is no error of the deck.
    if (!failed && !hasDetail && exit.recorded().stream().anyMatch(SolverExit.Rank::wasKilled)) {
      return AttemptVerdict.killed(exit.killedRank().orElseThrow());
    }
    return reportedError ? errorTermination(exit) : terminationWithoutBanner(exit);
  }

  /** Says whether the run is known to have reached its end time, whatever its banner says. */
  private boolean isAtEnd() {
    return isWithin(ROUNDING);
  }

  private boolean isWithin(double shareOfEnd) {
    Double end = termination.time();
    return end != null && end > 0 && log.time() >= end * (1 - shareOfEnd);
  }

  private AttemptVerdict normalTermination() {
    // Resuming a run that was over costs a moment. Calling a stopped one finished loses the job.
    if (toldToStop && !(log.finished() && isAtEnd())) {
      return new AttemptVerdict(Kind.STOPPED, "LS-DYNA stopped on request.");
    }
    if (log.finished() && (fractionOfEndTime().isEmpty() || isWithin(CLOSE_TO_END))) {
      return new AttemptVerdict(Kind.FINISHED, "LS-DYNA reached its termination time.", 0);
    }
    if (isAtEnd()) {
      return new AttemptVerdict(
          Kind.FINISHED,
          "LS-DYNA reached its termination time, but did not print \"%s\". Check %s."
              .formatted(job.settings().finishedText(), job.describeSetting("finishedText")),
          0);
    }
    return earlyTermination();
  }

  private OptionalDouble fractionOfEndTime() {
    Double end = termination.time();
    return end == null || end <= 0 || log.time() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(log.time() / end);
  }

  private AttemptVerdict earlyTermination() {
    String when = String.format(Locale.ROOT, "LS-DYNA ended early, at time %.4E.", log.time());
    if (termination.otherCriteria().isEmpty()) {
      String setting = fractionOfEndTime().isEmpty() ? "finishedText" : "dumpSwitch";
      return new AttemptVerdict(
          Kind.FAILED,
          ("%s Its deck shows no criterion for that, so its results are not whole. See its log,"
                  + " and check %s. A retry goes on from the last checkpoint.")
              .formatted(when, job.describeSetting(setting)));
    }
    String criteria = String.join(", ", termination.otherCriteria());
    String message = "%s Its deck has the criteria %s.".formatted(when, criteria);
    int percent = (int) (100 * fractionOfEndTime().orElse(0) + ROUNDING);
    return new AttemptVerdict(Kind.FINISHED, message, 0, false, percent, List.of());
  }

  private AttemptVerdict errorTermination(SolverExit exit) {
    Stream<RankError> detailed = exit.rankErrors().stream().filter(RankError::detailed);
    Optional<RankError> first = detailed.max(Comparator.comparing(RankError::ago));
    String who =
        first
            .map(rankError -> rank(rankError.rank(), rankError.node()))
            .or(() -> exit.firstFailure().map(rank -> rank(rank.number(), rank.node())))
            .orElse("");
    String text = first.map(RankError::text).orElse(log.error());
    return new AttemptVerdict(
        Kind.FAILED,
        "LS-DYNA ended with an error%s:\n%s%s"
            .formatted(who, text.isEmpty() ? exit.tail() : text, adviceOnResuming()),
        exit.firstFailure().map(SolverExit.Rank::status).orElse(null),
        text.isEmpty(),
        null,
        List.of());
  }

  private static String rank(int number, String node) {
    return ", first in rank %d on %s".formatted(number, node);
  }

  private String adviceOnResuming() {
    return resumed && log.steps() == 0
        ? "\nIt failed as it resumed. Check %s, and spec.lsDyna.omitOnResume."
            .formatted(job.describeSetting("resumeSuffix"))
        : "";
  }

  /** A crash prints no banner. */
  private AttemptVerdict terminationWithoutBanner(SolverExit exit) {
    if (!exit.isClean()) {
      return AttemptVerdict.unexplainedExit("LS-DYNA", exit);
    }
    if (toldToStop || log.finished()) {
      return normalTermination();
    }
    return new AttemptVerdict(
        Kind.FAILED,
        "LS-DYNA returned 0 without its closing banner. If it did finish, check %s. Its output ends:\n%s"
            .formatted(job.describeSetting("normalText"), exit.tail()));
  }
}
