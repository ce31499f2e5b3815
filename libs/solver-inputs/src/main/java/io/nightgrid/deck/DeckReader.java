package io.nightgrid.deck;

import io.nightgrid.deck.parameter.Parameters;
import io.nightgrid.deck.text.Format;
import io.nightgrid.deck.text.Keyword;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reading of one deck: hands each keyword that matters to its reader, then sums up. */
final class DeckReader implements FileScanner.Listener {
  /** Analyses that are over once they have their answer, whatever the end time is. */
  private static final Pattern ENDS_EARLY =
      Pattern.compile(
          "CONTROL_(IMPLICIT_(TERMINATION|EIGENVALUE|BUCKLE|MODES(_BINARY)?)"
              + "|STRUCTURED_TERM|MPP_DECOMPOSITION_SHOW)");

  private final Problems problems = new Problems();
  private final Parameters parameters = new Parameters();
  private final ParameterCards parameterCards = new ParameterCards(parameters, problems);
  private final TerminationCards termination = new TerminationCards(parameters, problems);
  private final ControlCards control = new ControlCards(parameters, problems);
  private final Path main;
  private final IncludeFinder finder;
  private final IncludeTree tree;
  private final ModuleCards modules;
  private @Nullable Header header;
  private @Nullable Location encryptedAt;
  private boolean sawKeyword;

  DeckReader(Path given) {
    Path absolute = given.toAbsolutePath();
    Path home = realOrAsGiven(Objects.requireNonNullElse(absolute.getParent(), absolute));
    this.main = home.resolve(Objects.requireNonNullElse(absolute.getFileName(), absolute));
    this.finder = new IncludeFinder(home, problems);
    this.tree = new IncludeTree(finder, parameters, problems);
    this.modules = new ModuleCards(finder, parameters, problems);
  }

  Deck read(@Nullable Pfile pfile) {
    var source = new Source(realOrAsGiven(main), 0, Format.STANDARD, false);
    var whole = new Location(source.file(), 0);
    boolean complete = scan(source, whole) && encryptedAt == null;
    MppSettings mpp = control.finish();
    if (pfile != null) {
      mpp = mpp.and(pfile.settings());
      pfile.problems().forEach(problems::add);
    }
    Termination end =
        sawKeyword ? termination.finish(whole, complete) : new Termination(null, List.of());
    List<Path> libraries = modules.finish();
    Staging staging = finder.staging();
    return new Deck(
        Objects.requireNonNullElse(header, Header.PLAIN),
        end,
        tree.includes(),
        finder.searchPaths(),
        libraries,
        mpp,
        control.runningRestartCard(),
        control.casesAt(),
        encryptedAt,
        complete,
        staging,
        problems.list());
  }

  @Override
  public @Nullable CardReader keyword(Keyword keyword, Format format, Source source, Location at) {
    String name = keyword.name();
    sawKeyword |= !name.isEmpty();
    int underscore = name.indexOf('_');
    switch (underscore < 0 ? name : name.substring(0, underscore)) {
      case "KEYWORD" -> {
        return source.depth() == 0 && header == null ? header(keyword) : null;
      }
      case "INCLUDE" -> {
        return tree.open(name, format, source, this);
      }
      case "PARAMETER" -> {
        return parameterCards.open(name);
      }
      case "CONTROL", "DATABASE" -> {
        return control(name, source, at);
      }
      case "MODULE" -> {
        return modules.open(name);
      }
      case "TERMINATION" -> termination.criterion("*" + name);
      case "CASE" -> control.cases(at);
      default -> {}
    }
    return null;
  }

  @Override
  public void encrypted(Location at) {
    if (encryptedAt == null) {
      encryptedAt = at;
      problems.add(
          Problem.Kind.ENCRYPTED,
          at,
          "The deck is encrypted here, so cards that turn dumps off or include files may be hidden.",
          "If the job's first checkpoint fails, ask the file's supplier about them.");
    }
  }

  /** Returns whether every file was read to its end. */
  private boolean scan(Source source, Location whole) {
    if (Files.isRegularFile(main)) {
      finder.addMain(Objects.requireNonNull(main.getFileName()), source.file(), whole);
    }
    try {
      tree.scan(source, whole, this);
    } catch (Limits.Exceeded e) {
      problems.add(e.problem);
      return false;
    }
    if (tree.isWhole() && !sawKeyword && encryptedAt == null) {
      problems.add(
          Problem.Kind.MALFORMED,
          whole,
          "This is not an LS-DYNA keyword deck: no line starts with a keyword such as *KEYWORD.",
          "Name the deck's main file.");
    }
    return tree.isWhole() && sawKeyword;
  }

  private @Nullable CardReader header(Keyword keyword) {
    Header line = Header.of(keyword);
    header = line;
    return keyword.name().endsWith("ID")
        ? CardReader.first(problems, card -> header = line.withIdCard(card.text()))
        : null;
  }

  private @Nullable CardReader control(String name, Source source, Location at) {
    switch (name) {
      case "CONTROL_TERMINATION" -> {
        return CardReader.first(problems, card -> termination.control(card, source.timeScaled()));
      }
      case "DATABASE_BINARY_RUNRSF" -> {
        return CardReader.first(problems, control::runningRestart);
      }
      case "CONTROL_MPP_PFILE" -> {
        return control::pfileLine;
      }
      case "CONTROL_MPP_IO_NODUMP", "CONTROL_MPP_IO_NOD3DUMP" -> control.noDump(name, at);
      case "CONTROL_MPP_IO_LSTC_REDUCE" -> control.lstcReduce();
      default -> {
        if (ENDS_EARLY.matcher(name).matches()) {
          termination.criterion("*" + name);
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
