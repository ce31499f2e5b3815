package io.nightgrid.launcher.mpi;

import static io.nightgrid.common.ShellQuoter.quote;
import static io.nightgrid.launcher.process.RankProcessTable.RANK_VARIABLE;

import io.nightgrid.common.ShellQuoter;
import io.nightgrid.launcher.dialect.SolverExit.Rank;
import io.nightgrid.launcher.process.ChildProcessTracker;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The script that each rank is started through. Every host writes its own, with its own paths, and
 * the user's words never pass through {@code mpirun}, which gives some of them a meaning.
 */
record RankStartScript(Path folder) {
  /** The same on every host, because each finds its script through its own environment. */
  static final List<String> COMMAND =
      List.of("/bin/sh", "-c", ". \"$" + PodContract.SCRATCH_VARIABLE + "/ranks/start\"");

  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final String STATUS = "status-";

  private static final String ASKED = "asked";

  /**
   * Records how the rank ends. Once a checkpoint is requested MPI is told of no failure, or it
   * would kill the ranks that are still writing theirs.
   */
  private static final String START =
      """
      %1$s %2$s
      status=$?
      echo "$status" >%3$s"%2$s"
      [ -e %4$s ] || exit "$status"
      """;

  private static final String RUN =
      """
      cd %s || exit
      export %s="$1"
      %sexec %s
      """;

  /**
   * Writes the script, and forgets any run before.
   *
   * @param rankVariable the variable in which MPI gives a rank its number; null without MPI
   * @param cores the CPUs to which each rank is bound, by its number
   */
  void install(
      Path workDir,
      Map<String, String> environment,
      List<String> command,
      @Nullable String rankVariable,
      Map<Integer, String> cores)
      throws IOException, JobSetupException {
    try (var files = Files.newDirectoryStream(Files.createDirectories(folder))) {
      for (Path file : files) {
        Files.delete(file);
      }
    }
    String directory = quote(workDir.toString());
    String words = ShellQuoter.join(command);
    String text = RUN.formatted(directory, RANK_VARIABLE, exports(environment), words);
    Path run = Files.writeString(folder.resolve("run"), binding(cores) + text);
    List<String> rank = List.of("/bin/sh", run.toString());
    // MPI gives each rank a process group, by which it ends the rank.
    Files.writeString(
        folder.resolve("start"),
        START.formatted(
            ShellQuoter.join(rankVariable == null ? ChildProcessTracker.inOwnGroup(rank) : rank),
            rankVariable == null ? "0" : "$" + rankVariable,
            quote(folder.resolve(STATUS).toString()),
            quote(folder.resolve(ASKED).toString())));
  }

  /** It works alike under every MPI. A rank that can't be bound runs unbound. */
  private static String binding(Map<Integer, String> cores) {
    var lines = new StringBuilder();
    cores.forEach(
        (rank, cpus) ->
            lines.append(
                "[ \"$1\" != "
                    + rank
                    + " ] || command -p taskset -pc "
                    + quote(cpus)
                    + " $$ >/dev/null\n"));
    return lines.toString();
  }

  private static String exports(Map<String, String> environment) throws JobSetupException {
    var exports = new StringBuilder();
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (!VARIABLE.matcher(variable.getKey()).matches()) {
        throw new JobSetupException(
            "\"%s\" can't be a variable's name. In spec.env, use letters, digits and underscores."
                .formatted(variable.getKey()));
      }
      if (!variable.getKey().equals(RANK_VARIABLE)) {
        exports.append("export %s=%s\n".formatted(variable.getKey(), quote(variable.getValue())));
      }
    }
    return exports.toString();
  }

  /** Once the ranks are asked for a checkpoint, they may exit with any status. */
  void markAsked() throws IOException {
    Files.writeString(folder.resolve(ASKED), "");
  }

  /** Returns the ranks of this host that have ended by themselves. */
  List<Rank> ended(String node) throws IOException {
    var ranks = new ArrayList<Rank>();
    try (var files = Files.newDirectoryStream(folder, STATUS + "*")) {
      for (Path file : files) {
        String status = Files.readString(file).strip();
        if (!status.isEmpty()) {
          String number = file.getFileName().toString().substring(STATUS.length());
          var ago = Duration.between(Files.getLastModifiedTime(file).toInstant(), Instant.now());
          ranks.add(new Rank(Integer.parseInt(number), node, Integer.parseInt(status), ago));
        }
      }
    }
    return ranks;
  }
}
