package io.nightgrid.solverinput.lsdyna.syntax;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sorts the lines of one keyword file into keywords, cards, comments and encrypted blocks. */
public final class KeywordFileScanner {
  private static final String ENCRYPTED_FROM = "-----BEGIN PGP MESSAGE-----";
  private static final String ENCRYPTED_TO = "-----END PGP MESSAGE-----";
  private static final Pattern MUST_NOT_BE_MISSED =
      Pattern.compile(
          "(?i)\\*(INCLUDE|PARAMETER|CONTROL_(TERMINATION|MPP)|DATABASE_BINARY_RUNRSF)");

  private final KeywordFile source;
  private final BoundedLineReader lines;
  private final Listener listener;
  private final DeckProblemCollector problems;
  private CardFieldFormat fileFormat;
  private CardFieldFormat cardFormat;
  private @Nullable KeywordCardReader cards;
  private Content content = Content.NOTHING;

  /** The most that a file has been seen to hold. */
  public enum Content {
    NOTHING,
    OTHER_TEXT,
    KEYWORDS
  }

  /** Receives what a file holds, in order. */
  public interface Listener {
    /** Returns the reader for the keyword's cards, or null to skip them. */
    @Nullable KeywordCardReader keyword(
        KeywordLine keyword, CardFieldFormat format, KeywordFile source, SourceLocation at);

    void encrypted(SourceLocation at);
  }

  public KeywordFileScanner(
      KeywordFile source, InputStream in, Listener listener, DeckProblemCollector problems) {
    this.source = source;
    this.lines = new BoundedLineReader(in, DeckReaderLimits.LINE_BYTES);
    this.listener = listener;
    this.problems = problems;
    this.fileFormat = source.format();
    this.cardFormat = source.format();
  }

  /** Reads up to {@code *END} or the end of the file. */
  public Content scan() throws IOException {
    while (lines.next()) {
      char first = lines.firstVisible();
      if (content == Content.NOTHING && first != ' ' && first != '$') {
        content = Content.OTHER_TEXT;
      }
      boolean matters = first == '*' || first == '-' || (cards != null && first != '$');
      if (matters && !read(lines.text())) {
        break;
      }
    }
    endCards();
    return content;
  }

  /** Returns whether the file goes on. */
  private boolean read(String line) throws IOException {
    if (line.startsWith("*")) {
      return keyword(KeywordLine.parse(line));
    }
    if (line.startsWith(ENCRYPTED_FROM)) {
      endCards();
      skipEncrypted();
    } else if (lines.firstVisible() == '*'
        && MUST_NOT_BE_MISSED.matcher(line.strip()).lookingAt()) {
      problems.malformed(
          here(),
          "%s does not start in column 1, so it is not a keyword.".formatted(line.strip()),
          "Remove the spaces before it, or start the line with $.");
      endCards();
    } else if (cards != null) {
      long length = lines.isTruncated() ? Long.MAX_VALUE : 0;
      String remedy = "Break the line, or check that the file is whole.";
      DeckReaderLimits.require(
          length, DeckReaderLimits.LINE_BYTES, "bytes in a card", here(), remedy);
      cards.read(new KeywordCard(line, cardFormat, here()));
    }
    return true;
  }

  private boolean keyword(KeywordLine keyword) {
    endCards();
    if (!keyword.name().isEmpty()) {
      content = Content.KEYWORDS;
    }
    if (keyword.name().startsWith("KEYWORD")) {
      fileFormat = DeckHeader.of(keyword).format(fileFormat);
    }
    cardFormat = keyword.formatIn(fileFormat);
    cards = listener.keyword(keyword, cardFormat, source, here());
    return !keyword.name().equals("END");
  }

  private void skipEncrypted() throws IOException {
    SourceLocation start = here();
    content = Content.KEYWORDS;
    listener.encrypted(start);
    while (lines.next()) {
      if (lines.firstVisible() == '-' && lines.text().strip().startsWith(ENCRYPTED_TO)) {
        return;
      }
    }
    problems.malformed(
        start,
        "This encrypted block has no end, so the file may be cut short.",
        "Get a whole copy of the file.");
  }

  private void endCards() {
    if (cards != null) {
      cards.end();
      cards = null;
    }
  }

  private SourceLocation here() {
    return new SourceLocation(source.file(), lines.number());
  }
}
