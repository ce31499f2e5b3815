package io.nightgrid.solverinput.lsdyna;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.control.CheckpointCardReader;
import io.nightgrid.solverinput.lsdyna.control.DeckTerminationCriteria;
import io.nightgrid.solverinput.lsdyna.control.TerminationCardReader;
import io.nightgrid.solverinput.lsdyna.include.IncludeFileFinder;
import io.nightgrid.solverinput.lsdyna.include.IncludeTreeWalker;
import io.nightgrid.solverinput.lsdyna.include.UserModuleCardReader;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterCardReader;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterTable;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaMppSettings;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import io.nightgrid.solverinput.lsdyna.syntax.CardFieldFormat;
import io.nightgrid.solverinput.lsdyna.syntax.DeckHeader;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCardReader;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordFile;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordFileScanner;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordLine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reading of one deck: hands each keyword that matters to its reader, then sums up. */
final class LsDynaDeckReader implements KeywordFileScanner.Listener {
  /** Analyses that are over once they have their answer, whatever the end time is. */
  private static final Pattern ENDS_EARLY =
      Pattern.compile(
          "CONTROL_(IMPLICIT_(TERMINATION|EIGENVALUE|BUCKLE|MODES(_BINARY)?)"
              + "|STRUCTURED_TERM|MPP_DECOMPOSITION_SHOW)");

  private final DeckProblemCollector problems = new DeckProblemCollector();
  private final DeckParameterTable parameters = new DeckParameterTable();
  private final DeckParameterCardReader parameterCards =
      new DeckParameterCardReader(parameters, problems);
  private final TerminationCardReader termination = new TerminationCardReader(parameters, problems);
  private final CheckpointCardReader checkpointCards =
      new CheckpointCardReader(parameters, problems);
  private final Path main;
  private final IncludeFileFinder finder;
  private final IncludeTreeWalker tree;
  private final UserModuleCardReader modules;
  private @Nullable DeckHeader header;
  private @Nullable SourceLocation encryptedAt;
  private boolean sawKeyword;

  LsDynaDeckReader(Path given) {
    Path absolute = given.toAbsolutePath();
    Path deckFolder = realOrAsGiven(Objects.requireNonNullElse(absolute.getParent(), absolute));
    this.main = deckFolder.resolve(Objects.requireNonNullElse(absolute.getFileName(), absolute));
    this.finder = new IncludeFileFinder(deckFolder, problems);
    this.tree = new IncludeTreeWalker(finder, parameters, problems);
    this.modules = new UserModuleCardReader(finder, parameters, problems);
  }

  LsDynaDeck read(@Nullable LsDynaPfile pfile) {
    var source = new KeywordFile(realOrAsGiven(main), 0, CardFieldFormat.STANDARD, false);
    var mainFile = new SourceLocation(source.file(), 0);
    boolean complete = scan(source, mainFile) && encryptedAt == null;
    LsDynaMppSettings mpp = checkpointCards.finish();
    if (pfile != null) {
      mpp = mpp.merge(pfile.settings());
      pfile.problems().forEach(problems::add);
    }
    var unknownEnd = new DeckTerminationCriteria(null, List.of());
    DeckTerminationCriteria end = sawKeyword ? termination.finish(mainFile, complete) : unknownEnd;
    List<Path> libraries = modules.finish();

    return new LsDynaDeck(
        Objects.requireNonNullElse(header, DeckHeader.PLAIN),
        end,
        tree.includes(),
        finder.searchPaths(),
        libraries,
        mpp,
        checkpointCards.runningRestartCard(),
        encryptedAt,
        complete,
        finder.staging(),
        problems.list());
  }

  @Override
  public @Nullable KeywordCardReader keyword(
      KeywordLine keyword, CardFieldFormat format, KeywordFile source, SourceLocation at) {
    String name = keyword.name();
    sawKeyword |= !name.isEmpty();
    int underscore = name.indexOf('_');
    return switch (underscore < 0 ? name : name.substring(0, underscore)) {
      case "KEYWORD" -> source.depth() == 0 && header == null ? header(keyword) : null;
      case "INCLUDE" -> tree.open(name, format, source, this);
      case "PARAMETER" -> parameterCards.open(name);
      case "CONTROL", "DATABASE" -> control(name, source, at);
      case "MODULE" -> modules.open(name);
      case "TERMINATION" -> {
        termination.addCriterion("*" + name);
        yield null;
      }
      case "CASE" -> {
        checkpointCards.cases(at);
        yield null;
      }
      default -> null;
    };
  }

  @Override
  public void encrypted(SourceLocation at) {
    if (encryptedAt == null) {
      encryptedAt = at;
      problems.add(
          DeckProblem.Kind.ENCRYPTED,
          at,
          "The deck is encrypted here, so cards that turn dumps off or include files may be hidden.",
          "If the job's first checkpoint fails, ask the file's supplier about them.");
    }
  }

  /** Returns whether every file was read to its end. */
  private boolean scan(KeywordFile source, SourceLocation mainFile) {
    if (Files.isRegularFile(main)) {
      finder.addMain(Objects.requireNonNull(main.getFileName()), source.file(), mainFile);
    }
    try {
      tree.scan(source, mainFile, this);
    } catch (DeckReaderLimits.ExceededException e) {
      problems.add(e.problem);
      return false;
    }
    if (tree.isComplete() && !sawKeyword && encryptedAt == null) {
      problems.malformed(
          mainFile,
          "This is not an LS-DYNA keyword deck: no line starts with a keyword such as *KEYWORD.",
          "Name the deck's main file.");
    }
    return tree.isComplete() && sawKeyword;
  }

  private @Nullable KeywordCardReader header(KeywordLine keyword) {
    DeckHeader line = DeckHeader.of(keyword);
    header = line;
    return keyword.name().endsWith("ID")
        ? KeywordCardReader.first(problems, card -> header = line.withIdCard(card.text()))
        : null;
  }

  private @Nullable KeywordCardReader control(String name, KeywordFile source, SourceLocation at) {
    switch (name) {
      case "CONTROL_TERMINATION" -> {
        return KeywordCardReader.first(
            problems, card -> termination.readControlCard(card, source.timeScaled()));
      }
      case "DATABASE_BINARY_RUNRSF" -> {
        return KeywordCardReader.first(problems, checkpointCards::runningRestart);
      }
      case "CONTROL_MPP_PFILE" -> {
        return checkpointCards::pfileLine;
      }
      case "CONTROL_MPP_IO_NODUMP", "CONTROL_MPP_IO_NOD3DUMP" -> checkpointCards.noDump(name, at);
      case "CONTROL_MPP_IO_LSTC_REDUCE" -> checkpointCards.lstcReduce();
      default -> {
        if (ENDS_EARLY.matcher(name).matches()) {
          termination.addCriterion("*" + name);
        }
      }
    }
    return null;
  }

  /** A path that leads nowhere is kept, and is reported when the file is opened. */
  private static Path realOrAsGiven(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path;
    }
  }
}
