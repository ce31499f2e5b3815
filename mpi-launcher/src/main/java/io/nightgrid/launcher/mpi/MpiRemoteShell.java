package io.nightgrid.launcher.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.common.ShellQuoter;
import io.nightgrid.launcher.gang.GangCoordinator;
import io.nightgrid.launcher.process.RankProcessTable;
import io.nightgrid.launcher.task.CommandUsageException;
import io.nightgrid.launcher.task.GangHostNames;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.launcher.task.Task;
import io.nightgrid.launcher.task.TaskCommands;
import io.nightgrid.launcher.task.TaskPlan;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.PodLog;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * What {@code mpirun} calls in place of ssh, and what stands behind {@code srun} and {@code
 * blaunch}: a shell script that leaves its call in a folder of the leader's scratch, and has its
 * streams and its exit status relayed through pipes there. Only the job's user can reach it.
 */
public final class MpiRemoteShell {
  /** Relative to MPI's working folder, as MPIs split the scratch path at its spaces and colons. */
  static final String COMMAND = "./rsh";

  private static final String NAME = "rsh";

  /**
   * The variables are taken from /proc, where they are as the caller had them. The wait is not
   * marked as a rank's, so that a signal to save the job's state spares it.
   */
  private static final String CALL =
      """
      #!/bin/sh
      if [ "${2-} ${3-}" = 'echo $SHELL ' ] && [ %2$s = rsh ]; then exec echo /bin/sh; fi
      PATH=/usr/bin:/bin:$PATH
      mask=$(umask)
      umask 077
      call=$(mktemp -d %1$s/call.XXXXXXXX) || exit 255
      cat /proc/$$/environ >"$call/environ"
      cat /proc/$$/limits >"$call/limits"
      printf '%%s\\0' $$ %2$s "$PWD" "$mask" "$@" >"$call/words"
      unset %3$s
      exec /bin/sh %1$s/wait "$call"
      """;

  /** The input is read only if the launcher opens its pipe, since a loop may be reading it too. */
  private static final String WAIT =
      """
      requests=${1%/*}/requests
      cd "$1" && mkfifo in out err status || exit 255
      name=${1##*/}
      exec 3<>status 4<&0
      trap '' HUP INT TERM USR1 USR2
      cat <&4 >in 2>/dev/null &
      input=$!
      cat out &
      output=$!
      cat err >&2 &
      errors=$!
      for signal in HUP INT TERM USR1 USR2; do
        trap "echo $name $signal"' >"$requests"' $signal
      done
      echo "$name" >"$requests"
      until read -r status <&3; do :; done
      kill -9 $input 2>/dev/null
      wait $output $errors
      exit "$status"
      """;

  private final Path folder;
  private final GangCoordinator gang;
  private final GangHostNames names;
  private final Optional<TaskCommands> commands;
  private final Map<String, RemoteShellCall> calls = new ConcurrentHashMap<>();

  private MpiRemoteShell(
      Path folder, GangCoordinator gang, GangHostNames names, Optional<TaskCommands> commands) {
    this.folder = folder;
    this.gang = gang;
    this.names = names;
    this.commands = commands;
  }

  /** Returns the folder of the scripts, where a solver's {@code mpirun} runs. */
  static Path folderIn(Path scratch) {
    return scratch.resolve("remote-shell");
  }

  /** Returns the script that takes the place of ssh. */
  static Path scriptIn(Path scratch) {
    return folderIn(scratch).resolve(NAME);
  }

  /** Writes a command whose calls go to the job's {@link TaskCommands}, under the file's name. */
  public static void installCommand(Path scratch, Path file) throws IOException {
    String folder = ShellQuoter.quote(folderIn(scratch).toString());
    Files.writeString(
        file, CALL.formatted(folder, file.getFileName(), RankProcessTable.RANK_VARIABLE));
    UnixFileMode.set(file, UnixFileMode.OWNER_ALL);
  }

  /** Returns {@code name:ranks} for each host, so that no rank bypasses its host's launcher. */
  static List<String> slots(GangOrder gang) {
    return IntStream.range(0, gang.members().size())
        .mapToObj(host -> GangHostNames.alias(host) + ":" + gang.members().get(host).ranks())
        .toList();
  }

  /** Writes the scripts, and serves their calls for the rest of this process's life. */
  static void start(
      Path scratch, GangCoordinator gang, GangOrder located, Optional<TaskCommands> commands)
      throws IOException, InterruptedException {
    Path folder =
        Files.createDirectories(folderIn(scratch), UnixFileMode.atMost(UnixFileMode.OWNER_ALL));
    installCommand(scratch, scriptIn(scratch));
    Files.writeString(folder.resolve("wait"), WAIT);
    Path pipe = folder.resolve("requests");
    if (new ProcessBuilder("mkfifo", pipe.toString()).inheritIO().start().waitFor() != 0) {
      throw new IOException(
          "No pipe can be made in %s. Give the host local scratch.".formatted(folder));
    }
    // Opened for writing too, a pipe doesn't end when a caller closes it.
    var requests = new RandomAccessFile(pipe.toFile(), "rw");
    var shell = new MpiRemoteShell(folder, gang, new GangHostNames(located.members()), commands);
    DaemonThreads.start("remote-shell", () -> shell.serve(requests));
  }

  /** Each line names a new call, or a call and a signal that it has got. */
  private void serve(RandomAccessFile requests) {
    try (requests;
        var lines =
            new BufferedReader(
                new InputStreamReader(new FileInputStream(requests.getFD()), ISO_8859_1))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] words = line.split(" ", -1);
        if (words.length == 1) {
          var call = new RemoteShellCall(folder.resolve(words[0]), gang, this::plan);
          calls.put(words[0], call);
          DaemonThreads.start(
              "call",
              () -> {
                call.run();
                calls.remove(words[0]);
              });
        } else {
          Optional.ofNullable(calls.get(words[0])).ifPresent(call -> call.signal(words[1]));
        }
      }
    } catch (IOException e) {
      PodLog.info("No more tasks can be started: " + FileSystemUtil.describe(e));
    }
  }

  private TaskPlan plan(String command, List<String> arguments, ProcessContext caller)
      throws IOException, CommandUsageException, InterruptedException {
    if (!command.equals(NAME)) {
      return commands.orElseThrow().plan(command, arguments, caller);
    }
    // Options of ssh may stand on either side of the host.
    List<String> fromHost = withoutOptions(arguments);
    if (fromHost.size() < 2) {
      throw new CommandUsageException("Give a host and a command.");
    }
    String text = String.join(" ", withoutOptions(fromHost.subList(1, fromHost.size())));
    // A solver's daemons take their environment from their own hosts.
    var daemon =
        new Task(names.indexOf(fromHost.get(0)), text, true, commands.isEmpty() ? null : caller);
    return new TaskPlan(List.of(daemon), false);
  }

  private static List<String> withoutOptions(List<String> words) {
    return words.stream().dropWhile(word -> word.startsWith("-")).toList();
  }
}
