package io.nightgrid.cli.command;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.UnmatchedArgumentException;

/** Finds what was meant by a mistyped word, or by one from Slurm, LSF or kubectl. */
final class UnknownWordHint {
  private static final Map<String, String> EQUIVALENTS =
      Map.ofEntries(
          entry("sbatch|bsub|run", "submit"),
          entry("squeue|bjobs|status|ls|get", "list"),
          entry("pause|hold|bstop", "suspend"),
          entry("release|continue|bresume", "resume"),
          entry("kill|scancel|bkill", "cancel"),
          entry("requeue|rerun|brequeue", "retry"),
          entry("--ntasks|--np|--cores", "--ranks"),
          entry("--dependency", "--after"),
          entry("--time", "--run-time"),
          entry("--partition", "--queue"),
          entry("--job-name", "--name"),
          entry("--hold", "--suspend"),
          entry("--uid|--gid", "--ids"),
          entry("--node|--host", "--desktop"));

  private UnknownWordHint() {}

  /** Returns a sentence for the user. */
  static Optional<String> of(UnmatchedArgumentException error) {
    CommandSpec command = error.getCommandLine().getCommandSpec();
    String typed = error.getUnmatched().stream().findFirst().orElse("").split("=", 2)[0];
    if (command.parent() == null && typed.matches("drain|cordon")) {
      return Optional.of("To stop lending a desktop: kubectl label node NODE nightgrid.io/hold=");
    }
    return EQUIVALENTS.entrySet().stream()
        .filter(words -> typed.matches(words.getKey()))
        .map(Map.Entry::getValue)
        .filter(word -> command.subcommands().containsKey(word) || command.findOption(word) != null)
        .findFirst()
        // picocli suggests any command that has a pair of letters in common with the word.
        .or(
            () ->
                error.getSuggestions().stream()
                    .filter(word -> word.regionMatches(0, typed, 0, 1))
                    .findFirst())
        .map("Did you mean %s?"::formatted);
  }
}
