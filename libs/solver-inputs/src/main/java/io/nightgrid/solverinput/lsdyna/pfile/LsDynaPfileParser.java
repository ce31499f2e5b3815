package io.nightgrid.solverinput.lsdyna.pfile;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads pfile text line by line: words in sections, with free line breaks and letter case. */
public final class LsDynaPfileParser {
  private static final Pattern TOKEN = Pattern.compile("[{}]|[^\\s{}]++");
  private static final Set<String> GENERAL = Set.of("gen", "general");
  private static final Set<String> DIRECTORY = Set.of("dir", "directory");
  private static final Set<String> FOLDERS = Set.of("local", "global");
  private static final Set<String> NO_DUMP = Set.of("nodump", "nod3dump");
  private static final Set<String> OTHER_SECTIONS = Set.of("decomp", "decomposition", "contact");

  private final DeckProblemCollector problems;
  private final boolean inDeck;
  private final List<Word> directoryWords = new ArrayList<>();
  private LsDynaMppSettings settings = LsDynaMppSettings.NONE;
  private @Nullable Word section;
  private @Nullable Word generalBrace;
  private @Nullable Word awaitingPath;
  private int depth;
  private int size;

  /** A word or brace, and the column, from 0, at which it starts. */
  record Word(String text, SourceLocation at, int column) {
    String lowerCase() {
      return text.toLowerCase(Locale.ROOT);
    }
  }

  public LsDynaPfileParser(DeckProblemCollector problems, boolean inDeck) {
    this.problems = problems;
    this.inDeck = inDeck;
  }

  /** Returns whether the line holds nothing but a comment or white space. */
  static boolean isComment(String line) {
    String text = line.strip();
    return text.isEmpty() || text.startsWith("#") || text.startsWith("$");
  }

  public void read(String line, SourceLocation at) {
    size += line.length();
    DeckReaderLimits.require(
        size, DeckReaderLimits.PFILE_SIZE, "characters of pfile text", at, "Shorten the text.");
    if (isComment(line)) {
      return;
    }
    Matcher token = TOKEN.matcher(line);
    while (token.find() && !token.group().startsWith("#")) {
      var word = new Word(token.group(), at, token.start());
      switch (word.text()) {
        case "{" -> open(word);
        case "}" -> close(word);
        default -> word(word);
      }
    }
  }

  public void finish() {
    if (section != null && depth > 0) {
      malformed(section, "The section \"%s\" is never closed.", "Add the missing }.");
    } else {
      dropStrayWord();
    }
  }

  public LsDynaMppSettings settings() {
    return settings;
  }

  /** Returns each {@code local} and {@code global} and its path, in reading order. */
  List<Word> directoryWords() {
    return List.copyOf(directoryWords);
  }

  /** Returns the brace that opens the first general section. */
  @Nullable Word generalBrace() {
    return generalBrace;
  }

  private void open(Word brace) {
    if (depth++ > 0) {
      return;
    }
    if (section == null) {
      malformed(brace, "This %s has no section name before it.", "Write it as: general { ... }");
    } else if (!isKnown(section.lowerCase())) {
      problems.doubtful(
          section.at(),
          "The section \"%s\" is unknown, so the solver may ignore it.".formatted(section.text()),
          "Write general, directory, decomposition or contact.");
    } else if (generalBrace == null && GENERAL.contains(section.lowerCase())) {
      generalBrace = brace;
    }
  }

  private void close(Word brace) {
    if (awaitingPath != null) {
      malformed(awaitingPath, "\"%s\" has no folder after it.", "Remove the word.");
      awaitingPath = null;
    }
    if (depth == 0) {
      malformed(brace, "This %s closes no section.", "Remove it, or add the missing {.");
    } else if (--depth == 0) {
      section = null;
    }
  }

  private void word(Word word) {
    String name = word.lowerCase();
    String within = section == null ? "" : section.lowerCase();
    if (depth == 0) {
      dropStrayWord();
      section = word;
    } else if (awaitingPath != null) {
      directory(awaitingPath, word);
      awaitingPath = null;
    } else if (DIRECTORY.contains(within) && FOLDERS.contains(name)) {
      awaitingPath = word;
    } else if (GENERAL.contains(within) || (!isKnown(within) && NO_DUMP.contains(name))) {
      // The solver may take an unknown name, such as "ge", for the general section.
      general(word);
    }
  }

  private static boolean isKnown(String section) {
    return GENERAL.contains(section)
        || DIRECTORY.contains(section)
        || OTHER_SECTIONS.contains(section);
  }

  private void general(Word word) {
    String name = word.lowerCase();
    if (name.equals("lstc_reduce")) {
      settings = settings.merge(LsDynaMppSettings.LSTC_REDUCE);
    } else if (NO_DUMP.contains(name)) {
      settings = settings.merge(LsDynaMppSettings.DUMPS_DISABLED);
      problems.add(
          DeckProblem.Kind.DUMPS_DISABLED,
          word.at(),
          "\"%s\" turns restart dumps off, so the job can't be checkpointed.".formatted(name),
          "Remove the word.");
    }
  }

  private void directory(Word key, Word path) {
    directoryWords.addAll(List.of(key, path));
    problems.add(
        inDeck ? DeckProblem.Kind.DIRECTORY_IN_DECK : DeckProblem.Kind.DIRECTORY_IN_PFILE,
        key.at(),
        "\"%s %s\" sends the solver's files out of the folder that is checkpointed."
            .formatted(key.lowerCase(), path.text()),
        inDeck ? "Remove both words." : "Nightgrid leaves it out of the pfile that it runs.");
  }

  private void dropStrayWord() {
    if (section != null) {
      malformed(
          section,
          "\"%s\" stands outside any section.",
          "Put it in one, such as general { ... }, or start a comment with #.");
      section = null;
    }
  }

  private void malformed(Word word, String cause, String remedy) {
    problems.malformed(word.at(), cause.formatted(word.text()), remedy);
  }
}
