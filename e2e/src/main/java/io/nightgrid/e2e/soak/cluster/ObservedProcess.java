package io.nightgrid.e2e.soak.cluster;

import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A process as the kernel shows it.
 *
 * @param network names its network namespace, and so its host
 * @param gang set for a solver's rank
 */
public record ObservedProcess(
    long pid, String network, String name, long user, boolean frozen, @Nullable Gang gang) {
  /** The soak test's scripts give themselves the last of these names. */
  private static final Set<String> SOLVERS = Set.of("lmp", "mppdyna", "gmx_mpi", "script");

  /** Returns the live processes in any of the given networks. */
  static List<ObservedProcess> in(Set<String> networks) {
    return ProcessHandle.allProcesses()
        .flatMap(process -> read(process.pid(), networks).stream())
        .toList();
  }

  static String networkOf(long pid) throws IOException {
    return Files.readSymbolicLink(Path.of("/proc/" + pid + "/ns/net")).toString();
  }

  /** Sends a signal to those of the processes that are still there. */
  public static void signal(String signal, Stream<Long> pids) {
    Stream<String> kill = Stream.of("sh", "-c", "kill -s \"$0\" \"$@\"", signal);
    ForegroundProcess.run(Stream.concat(kill, pids.map(String::valueOf)).toArray(String[]::new));
  }

  public boolean isRunningRank() {
    return gang != null && !frozen;
  }

  public boolean belongsToAJob() {
    return user == LocalJobUser.current().user();
  }

  private static Optional<ObservedProcess> read(long pid, Set<String> networks) {
    try {
      String network = networkOf(pid);
      if (!networks.contains(network)) {
        return Optional.empty();
      }
      Map<String, String> status = pairs(pid, "status", "\n", ":\t");
      String name = status.getOrDefault("Name", "");
      return Optional.of(
          new ObservedProcess(
              pid,
              network,
              name,
              Long.parseLong(status.getOrDefault("Uid", "0").split("\t", 2)[0]),
              status.getOrDefault("State", "").startsWith("T"),
              SOLVERS.contains(name) ? Gang.of(pairs(pid, "environ", "\0", "="), network) : null));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  private static Map<String, String> pairs(long pid, String file, String between, String within)
      throws IOException {
    String text = Files.readString(Path.of("/proc/" + pid, file), StandardCharsets.ISO_8859_1);
    return Arrays.stream(text.split(between))
        .map(line -> line.split(within, 2))
        .filter(pair -> pair.length == 2)
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, second) -> first));
  }

  /**
   * One run of a solver, as its ranks' variables describe it.
   *
   * @param job the name of its folder
   */
  public record Gang(String job, String run, int size) {
    /** A process that is ending has no environment any more. */
    private static @Nullable Gang of(Map<String, String> environment, String network) {
      String folder = environment.get("NIGHTGRID_JOB_DIR");
      return folder == null
          ? null
          : new Gang(
              String.valueOf(Path.of(folder).getFileName()),
              environment.getOrDefault("PMIX_NAMESPACE", "host " + network),
              Integer.parseInt(environment.getOrDefault("OMPI_COMM_WORLD_SIZE", "1")));
    }
  }
}
