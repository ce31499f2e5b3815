package io.nightgrid.cli.check;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.solverinput.lsdyna.LsDynaDeck;
import io.nightgrid.solverinput.lsdyna.control.RunningRestartCard;
import io.nightgrid.solverinput.lsdyna.include.DeckInclude;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check} prints. Scripts read these names: add to them freely, but any other change
 * needs a new {@code version}.
 */
record DeckCheckReport(
    int version,
    boolean ok,
    @Nullable String deck,
    @Nullable String pfile,
    @Nullable Double terminationTime,
    List<String> otherTerminationCriteria,
    List<IncludedFile> includes,
    List<String> searchPaths,
    boolean dumpsDisabled,
    boolean runningRestart,
    @Nullable Long runningRestartCycles,
    @Nullable Long runningRestartFiles,
    boolean lstcReduce,
    @Nullable String jobId,
    boolean encrypted,
    boolean complete,
    List<Finding> problems) {
  private static final int VERSION = 1;

  /** The solver reads a file of this name in its folder without being told to. */
  private static final String DEFAULT_PFILE = "pfile";

  /** Checks a deck with its pfile, or a pfile alone. */
  static DeckCheckReport of(Path input, @Nullable Path givenPfile) {
    Path file = input.toAbsolutePath();
    if (LsDynaPfile.looksLikePfile(file)) {
      if (givenPfile != null) {
        throw CommandException.usage(
            input + " is a pfile. With --pfile, name the deck's main file as DECK.");
      }
      return ofPfile(file, LsDynaPfile.read(file));
    }
    Path pfile = givenPfile == null ? defaultPfileBeside(file) : givenPfile.toAbsolutePath();
    return ofDeck(
        file, pfile, LsDynaDeck.read(file, pfile == null ? null : LsDynaPfile.read(pfile)));
  }

  private static @Nullable Path defaultPfileBeside(Path deck) {
    Path pfile = deck.resolveSibling(DEFAULT_PFILE);
    return !pfile.equals(deck) && Files.isRegularFile(pfile) ? pfile : null;
  }

  private static DeckCheckReport ofDeck(Path main, @Nullable Path pfile, LsDynaDeck deck) {
    Optional<RunningRestartCard> restart =
        Optional.ofNullable(deck.runningRestart()).filter(RunningRestartCard::isActive);
    return new DeckCheckReport(
        VERSION,
        deck.errors().isEmpty(),
        main.toString(),
        pfile == null ? null : pfile.toString(),
        deck.termination().time(),
        deck.termination().otherCriteria(),
        deck.includes().stream().map(IncludedFile::of).toList(),
        deck.searchPaths(),
        deck.mpp().dumpsDisabled(),
        restart.isPresent(),
        restart.map(RunningRestartCard::cycles).orElse(null),
        restart.map(RunningRestartCard::files).orElse(null),
        deck.mpp().lstcReduce(),
        deck.header().jobId(),
        deck.encryptedAt() != null,
        deck.complete(),
        deck.problems().stream().map(Finding::of).toList());
  }

  private static DeckCheckReport ofPfile(Path file, LsDynaPfile pfile) {
    return new DeckCheckReport(
        VERSION,
        pfile.problems().stream().noneMatch(DeckProblem::isError),
        /* deck= */ null,
        file.toString(),
        /* terminationTime= */ null,
        List.of(),
        List.of(),
        List.of(),
        pfile.settings().dumpsDisabled(),
        /* runningRestart= */ false,
        /* runningRestartCycles= */ null,
        /* runningRestartFiles= */ null,
        pfile.settings().lstcReduce(),
        /* jobId= */ null,
        /* encrypted= */ false,
        /* complete= */ true,
        pfile.problems().stream().map(Finding::of).toList());
  }

  /** An include, with the file and line that name it. */
  record IncludedFile(
      String name,
      boolean found,
      @Nullable String path,
      String keyword,
      int depth,
      String file,
      long line) {
    static IncludedFile of(DeckInclude include) {
      Path path = include.file();
      return new IncludedFile(
          include.name(),
          include.found(),
          path == null ? null : path.toString(),
          include.keyword(),
          include.depth(),
          include.at().file().toString(),
          include.at().line());
    }
  }

  /** A problem. Its line is null where it concerns the whole file. */
  record Finding(
      String severity, String kind, String file, @Nullable Long line, String cause, String remedy) {
    static final String ERROR = "error";
    static final String WARNING = "warning";

    static Finding of(DeckProblem problem) {
      return new Finding(
          problem.isError() ? ERROR : WARNING,
          problem.kind().name(),
          problem.at().file().toString(),
          problem.at().line() == 0 ? null : problem.at().line(),
          problem.cause(),
          problem.remedy());
    }
  }
}
