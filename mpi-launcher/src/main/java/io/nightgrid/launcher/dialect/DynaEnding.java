package io.nightgrid.launcher.dialect;

import io.nightgrid.deck.Termination;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Tells LS-DYNA's ends apart. It returns 0 after most of them, so its text decides.
 *
 * @param termination what the deck says of its end
 * @param toldToStop whether the solver may have got our switch to stop
 */
record DynaEnding(
    DynaRun job,
    Termination termination,
    Transcript.Said said,
    boolean resumed,
    boolean toldToStop) {
  /** The log gives times to five digits. */
  private static final double ROUNDING = 1e-4;

  /** The solver has the last word on its end time, unless it is further than this from ours. */
  private static final double CLOSE_TO_END = 1e-2;

  Verdict judge(Exit exit) {
    boolean failed =
        said.failed() || exit.complaints().stream().anyMatch(complaint -> !complaint.detailed());
    Optional<String> denial =
        exit.complaints().stream()
            .filter(Complaint::aboutLicense)
            .map(Complaint::text)
            .findFirst()
            .or(() -> Optional.ofNullable(said.denial()));
    // A solver that loses its licence in mid-run may print the normal banner too.
    boolean orderly = exit.isClean() && said.normal() && !failed;
    if (orderly && (denial.isEmpty() || toldToStop || isAtEnd())) {
      return orderly();
    }
    if (denial.isPresent()) {
      return new Verdict(Kind.LICENSE_DENIED, "LS-DYNA has no licence: " + denial.get());
    }
    return unorderly(exit, failed);
  }

  private Verdict unorderly(Exit exit, boolean failed) {
    boolean complained = failed || !said.error().isEmpty() || !exit.complaints().isEmpty();
    // What MPI prints after a rank is killed is no error of the deck.
    if (!failed && exit.recorded().stream().anyMatch(Exit.Rank::wasKilled) && !detailed(exit)) {
      return Verdict.killed(exit.killed().orElseThrow());
    }
    return complained ? error(exit) : silent(exit);
  }

  private static boolean detailed(Exit exit) {
    return exit.complaints().stream().anyMatch(Complaint::detailed);
  }

  /** Says whether the run is known to have reached its end time, whatever its banner says. */
  private boolean isAtEnd() {
    return isWithin(ROUNDING);
  }

  private boolean isWithin(double shareOfEnd) {
    Double end = termination.time();
    return end != null && end > 0 && said.time() >= end * (1 - shareOfEnd);
  }

  private Verdict orderly() {
    // Resuming a run that was over costs a moment. Calling a stopped one finished loses the job.
    if (toldToStop && !(said.finished() && isAtEnd())) {
      return new Verdict(Kind.STOPPED, "LS-DYNA stopped on request.");
    }
    if (said.finished() && (share().isEmpty() || isWithin(CLOSE_TO_END))) {
      return new Verdict(Kind.FINISHED, "LS-DYNA reached its termination time.", 0);
    }
    if (isAtEnd()) {
      return new Verdict(
          Kind.FINISHED,
          "LS-DYNA reached its termination time, but did not print \"%s\". Check %s."
              .formatted(job.settings().finishedText(), job.setting("finishedText")),
          0);
    }
    return early();
  }

  /** Returns how much of its time the run has covered, if both times are known. */
  private OptionalDouble share() {
    Double end = termination.time();
    return end == null || end <= 0 || said.time() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(said.time() / end);
  }

  private Verdict early() {
    String when = String.format(Locale.ROOT, "LS-DYNA ended early, at time %.4E.", said.time());
    if (termination.otherCriteria().isEmpty()) {
      return new Verdict(
          Kind.FAILED,
          ("%s Its deck shows no criterion for that, so its results are not whole. See its log,"
                  + " and check %s. A retry goes on from the last checkpoint.")
              .formatted(when, job.setting(share().isEmpty() ? "finishedText" : "dumpSwitch")));
    }
    return new Verdict(
        Kind.FINISHED,
        "%s Its deck has the criteria %s."
            .formatted(when, String.join(", ", termination.otherCriteria())),
        0,
        false,
        (int) (100 * share().orElse(0) + ROUNDING));
  }

  private Verdict error(Exit exit) {
    Optional<Complaint> first =
        exit.complaints().stream()
            .max(Comparator.comparing(Complaint::detailed).thenComparing(Complaint::ago));
    String who =
        first
            .filter(Complaint::detailed)
            .map(complaint -> rank(complaint.rank(), complaint.node()))
            .or(() -> exit.failure().map(rank -> rank(rank.number(), rank.node())))
            .orElse("");
    String text = first.filter(Complaint::detailed).map(Complaint::text).orElse(said.error());
    return new Verdict(
        Kind.FAILED,
        "LS-DYNA ended with an error%s:\n%s%s"
            .formatted(who, text.isEmpty() ? exit.tail() : text, adviceOnResuming()),
        exit.failure().map(Exit.Rank::status).orElse(null),
        text.isEmpty(),
        null);
  }

  private static String rank(int number, String node) {
    return ", first in rank %d on %s".formatted(number, node);
  }

  private String adviceOnResuming() {
    return resumed && said.steps() == 0
        ? "\nIt failed as it resumed. Check %s, and spec.lsDyna.omitOnResume."
            .formatted(job.setting("resumeSuffix"))
        : "";
  }

  /** A crash prints no banner. */
  private Verdict silent(Exit exit) {
    if (!exit.isClean()) {
      return Verdict.wordless("LS-DYNA", exit);
    }
    if (toldToStop || said.finished()) {
      return orderly();
    }
    return new Verdict(
        Kind.FAILED,
        "LS-DYNA returned 0 without its closing banner. If it did finish, check %s. Its output ends:\n%s"
            .formatted(job.setting("normalText"), exit.tail()));
  }
}
