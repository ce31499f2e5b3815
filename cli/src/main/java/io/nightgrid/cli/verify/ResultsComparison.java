package io.nightgrid.cli.verify;

import static java.util.stream.Collectors.toCollection;

import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the results of the job that ran straight through with those of the one that didn't. */
record ResultsComparison(Path straight, Path resumed, SolverExpectations solver) {
  /** Text that holds six digits loses the rest at each resume. */
  private static final double DEFAULT_TOLERANCE = 1e-3;

  /** Logs hold dates and timings, and OpenFOAM's sum of continuity errors holds rounding noise. */
  private static final Pattern LOG =
      Pattern.compile("(.*/)?(log(\\.[^/]*)?|[^/]*\\.log|uniform/cumulativeContErr)");

  /** Compares the named files byte for byte, or else those that suit the solver. */
  VerificationReport.Check check(List<String> named, @Nullable Double tolerance) {
    var tally = new ComparisonTally();
    try {
      for (String name : named) {
        tally.compareBytes(name, straight.resolve(name), resumed.resolve(name));
      }
      if (solver.format() == InputFormat.LS_DYNA) {
        new LsDynaResultsComparison(straight, resumed, tally).compare(named.isEmpty());
      } else if (named.isEmpty()) {
        // A LAMMPS run goes on from a restart in another order of atoms, so its numbers diverge.
        double usual = isLammps() ? Double.POSITIVE_INFINITY : DEFAULT_TOLERANCE;
        compareAll(tally, tolerance == null ? usual : tolerance);
      }
    } catch (IOException | UncheckedIOException e) {
      return new VerificationReport.Check(
          ComparisonTally.STEP,
          false,
          "The results can't be read (%s). Run this where the input's folder is mounted, and check --compare."
              .formatted(e.getMessage()));
    }
    return tally.toCheck(solver.adviceOnDifferences());
  }

  private boolean isLammps() {
    return solver.format() == InputFormat.LAMMPS;
  }

  private void compareAll(ComparisonTally tally, double tolerance) throws IOException {
    TreeSet<String> others = filesIn(resumed);
    for (String name : filesIn(straight)) {
      boolean log = LOG.matcher(name).matches();
      boolean present = others.remove(name);
      if (solver.isOnlyACheckpoint(name)
          || (log && (!isLammps() || name.equals("nightgrid.log")))) {
        tally.skip("Logs and checkpoints, not compared", name);
      } else if (!present) {
        tally.fail("The resumed run has no " + name);
      } else if (Files.mismatch(straight.resolve(name), resumed.resolve(name)) < 0) {
        tally.pass(ComparisonTally.SAME_BYTES, name);
      } else {
        compareContent(tally, name, log, tolerance);
      }
    }
    others.forEach(name -> tally.skip("Only in the resumed run", name));
  }

  private void compareContent(ComparisonTally tally, String name, boolean log, double tolerance)
      throws IOException {
    Path own = straight.resolve(name);
    Path other = resumed.resolve(name);
    if (!NumericTextComparison.isText(own)) {
      if (Double.isInfinite(tolerance) && Files.size(own) == Files.size(other)) {
        tally.pass("The same size", name);
      } else {
        tally.compareBytes(name, own, other);
      }
      return;
    }
    var rows = NumericTextComparison.of(own, other, /* tables= */ log);
    String spread = String.format(Locale.ROOT, "%.1e of its largest value", rows.difference());
    if (rows.mismatch() != null) {
      tally.fail("%s %s".formatted(name, rows.mismatch()));
    } else if (rows.difference() > tolerance) {
      tally.fail("%s differs by %s, more than --tolerance".formatted(name, spread));
    } else if (rows.count() == 0) {
      tally.skip("Logs and checkpoints, not compared", name);
    } else {
      tally.passRows(name, rows.difference());
    }
  }

  /** Nightgrid's own notes are hidden files. */
  private static TreeSet<String> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .filter(name -> !name.startsWith("."))
          .collect(toCollection(TreeSet::new));
    }
  }
}
