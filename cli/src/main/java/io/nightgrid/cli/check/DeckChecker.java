package io.nightgrid.cli.check;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.solverinput.lsdyna.LsDynaDeck;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads a deck and its pfile, or a pfile alone, and reports the problems. */
final class DeckChecker {
  /** The solver reads a file of this name in its folder without being told to. */
  private static final String DEFAULT_PFILE = "pfile";

  private DeckChecker() {}

  static DeckCheckReport run(Path input, @Nullable Path givenPfile) {
    Path file = input.toAbsolutePath();
    if (LsDynaPfile.looksLikePfile(file)) {
      if (givenPfile != null) {
        throw CommandException.usage(
            input + " is a pfile. With --pfile, name the deck's main file as DECK.");
      }
      return DeckCheckReport.ofPfile(file, LsDynaPfile.read(file));
    }
    Path pfile = givenPfile == null ? defaultPfileBeside(file) : givenPfile.toAbsolutePath();
    return DeckCheckReport.ofDeck(
        file, pfile, LsDynaDeck.read(file, pfile == null ? null : LsDynaPfile.read(pfile)));
  }

  private static @Nullable Path defaultPfileBeside(Path deck) {
    Path pfile = deck.resolveSibling(DEFAULT_PFILE);
    return !pfile.equals(deck) && Files.isRegularFile(pfile) ? pfile : null;
  }
}
