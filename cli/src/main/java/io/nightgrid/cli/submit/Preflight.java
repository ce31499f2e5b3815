package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.shell.Colour;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Terminal;
import io.nightgrid.deck.Deck;
import io.nightgrid.deck.Pfile;
import io.nightgrid.deck.Problem;
import io.nightgrid.order.SolverCapabilities.InputFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the decks as their jobs would, so that a mistake shows now and not after a day's wait. */
record Preflight(Solvers solvers, Consumer<String> warn, Terminal err) {
  /** Tells of the problems of all the decks, and then throws if any had an error. */
  void check(List<Draft> drafts) {
    long faulty = drafts.stream().filter(draft -> !passes(draft)).count();
    if (faulty > 0) {
      String which =
          drafts.size() == 1 ? "the deck" : "%d of the %d decks".formatted(faulty, drafts.size());
      throw new CommandException(
          Exit.REFUSED, "Nothing was submitted. Correct %s, and submit again.".formatted(which));
    }
  }

  private boolean passes(Draft draft) {
    Path input = draft.input();
    InputFormat format = solvers.inputFormat(draft.spec());
    if (input != null && Files.isDirectory(input) && format != InputFormat.OTHER) {
      throw new CommandException(
          Exit.REFUSED,
          "%s is a folder, and Solver %s takes a file. Name the input file in it, or another --solver."
              .formatted(input, draft.spec().path("solverName").asText()));
    }
    if (input == null || !(format == InputFormat.LS_DYNA || isNamedAsADeck(input))) {
      return true;
    }
    Deck deck = Deck.read(input, pfile(input, draft.spec().path("args")));
    deck.warnings().forEach(problem -> warn.accept(problem.toString()));
    List<String> errors =
        deck.errors().isEmpty()
            ? outOfReach(draft, deck)
            : deck.errors().stream().map(Problem::toString).toList();
    errors.forEach(error -> err.line(Colour.RED, "error: " + error));
    return errors.isEmpty();
  }

  /** An S3 job has only what is in its folder. */
  private static List<String> outOfReach(Draft draft, Deck deck) {
    Path folder = draft.folder();
    Path root = deck.staging().root();
    return folder == null || !draft.isInS3() || Places.real(root).startsWith(Places.real(folder))
        ? List.of()
        : List.of(
            "%s includes files from outside %s, which alone is uploaded. Add: --folder %s"
                .formatted(draft.input(), folder, root));
  }

  private static boolean isNamedAsADeck(Path input) {
    return Files.isRegularFile(input) && input.toString().matches("(?is).*\\.(k|key|dyn)");
  }

  private static @Nullable Pfile pfile(Path input, JsonNode args) {
    for (JsonNode arg : args) {
      if (arg.asText().matches("[pP]=.+")) {
        return Pfile.read(input.resolveSibling(arg.asText().substring(2)));
      }
    }
    Path usual = input.resolveSibling("pfile");
    return Files.isRegularFile(usual) && !usual.equals(input) ? Pfile.read(usual) : null;
  }
}
