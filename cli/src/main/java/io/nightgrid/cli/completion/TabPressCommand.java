package io.nightgrid.cli.completion;

import io.nightgrid.cli.command.AbstractVerb;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.command.VerbCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Answers a press of Tab as kubectl expects of a plugin: the choices, and then a directive. */
@Command(name = "__complete", hidden = true, description = "Completes the last of the words.")
public final class TabPressCommand extends AbstractVerb {
  private static final String OFFER_FILES = ":0";
  private static final String OFFER_NO_FILES = ":4";

  @Parameters private List<String> words = new ArrayList<>();
  @ParentCommand private VerbCatalog.@Nullable Root root;

  @Override
  public ExitCode call() {
    var completer = new ArgumentCompleter(Objects.requireNonNull(root).verbs());
    ArgumentCompleter.Candidates offer = completer.complete(words.isEmpty() ? List.of("") : words);
    out().lines(offer.choices().stream());
    out().line(offer.files() ? OFFER_FILES : OFFER_NO_FILES);
    return ExitCode.OK;
  }
}
