package io.nightgrid.launcher.dialect.lsdyna.run;

import io.nightgrid.protocol.order.LsDynaOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.storage.inputs.MainInputPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One host's view of an LS-DYNA job: its settings, and the options that the user gave.
 *
 * @param root the run directory, within which {@code workDir} lies
 */
public record LsDynaJobContext(RunOrder order, MainInputPath input, Path root, Path workDir) {
  public LsDynaOrder settings() {
    return Objects.requireNonNullElse(order.solver().lsDyna(), LsDynaOrder.DEFAULTS);
  }

  /** Returns the name of an argument, which is all before its first "=", in lower case. */
  public static String optionName(String argument) {
    return argument.split("=", 2)[0].strip().toLowerCase(Locale.ROOT);
  }

  public Optional<String> option(String name) {
    return order.job().args().stream()
        .filter(argument -> argument.contains("=") && optionName(argument).equals(name))
        .map(argument -> argument.substring(argument.indexOf('=') + 1).strip())
        .reduce((earlier, later) -> later);
  }

  public boolean hasNoDumpOption() {
    return option("d").filter("nodump"::equalsIgnoreCase).isPresent();
  }

  /** Returns a variable as the ranks see it. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(order.job().env().get(name)).or(() -> siteVariable(name));
  }

  Optional<String> siteVariable(String name) {
    return Optional.ofNullable(order.solver().env().getOrDefault(name, System.getenv(name)));
  }

  /** Returns the user's own folder of the deck, or its copy if no host sees that folder. */
  public Path deckFolder() {
    String folder = order.job().storage().path();
    return folder == null ? workDir : Path.of(folder).resolve(input.folder());
  }

  public List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(workDir)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> file.getFileName().toString())
          .sorted()
          .toList();
    }
  }

  /** Names a setting, for a message that says to check it. */
  public String describeSetting(String field) {
    return "spec.lsDyna.%s of Solver %s".formatted(field, order.solver().name());
  }
}
