package io.nightgrid.launcher.mpi;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.common.ShellQuoter;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What {@code mpirun} calls in place of ssh: a shell script that leaves its request in a folder of
 * the leader's scratch, and waits on a pipe for the exit status. Only the job's user can reach it.
 */
public record MpiRemoteShell(Path folder, RemoteExecutor remote) {
  /** Relative to MPI's working folder, as MPIs split the scratch path at its spaces and colons. */
  static final String COMMAND = "./rsh";

  private static final String HOST_PREFIX = "nightgrid-host-";
  private static final String REQUEST = ".request";
  private static final int FAILURE = 255;

  /** Options of ssh may stand on either side of the host. */
  private static final String SCRIPT =
      """
      #!/bin/sh
      set -e
      host=
      while [ -z "$host" ]; do
        case $1 in
      %1$s  esac
        shift
      done
      while [ "${1#-}" != "$1" ]; do shift; done
      if [ "$*" = 'echo $SHELL' ]; then exec echo /bin/sh; fi
      call="${0%%/*}/$host.$$"
      mkfifo "$call.status"
      exec 3<>"$call.status"
      printf '%%s' "$*" >"$call"
      mv "$call" "$call%2$s"
      read -r status <&3
      exit "$status"
      """;

  /**
   * Returns {@code name:ranks} for each host. The names are made up, so MPI can't take a host for
   * the local machine and bypass its launcher.
   */
  static List<String> slots(GangOrder gang) {
    return IntStream.range(0, gang.members().size())
        .mapToObj(host -> HOST_PREFIX + host + ":" + gang.members().get(host).ranks())
        .toList();
  }

  /** Writes the script, which knows each host by its made-up name and by its address. */
  void install(GangOrder gang) throws IOException {
    var hosts = new StringBuilder();
    for (int host = 0; host < gang.members().size(); host++) {
      String address = ShellQuoter.quote(gang.members().get(host).address());
      hosts.append("    " + HOST_PREFIX + host + " | " + address + ") host=" + host + " ;;\n");
    }
    Path script = Files.createDirectories(folder).resolve(COMMAND);
    Files.writeString(script, SCRIPT.formatted(hosts, REQUEST));
    UnixFileMode.set(script, UnixFileMode.OWNER_ALL);
  }

  /** Passes on the calls that have come in, without waiting for them to end. */
  void relay() throws IOException {
    try (var requests = Files.newDirectoryStream(folder, "*" + REQUEST)) {
      for (Path request : requests) {
        String call = request.getFileName().toString().replace(REQUEST, "");
        String command = Files.readString(request);
        Files.delete(request);
        DaemonThreads.start("remote-shell", () -> execute(call, command));
      }
    }
  }

  private void execute(String call, String command) {
    int status = FAILURE;
    try {
      status = remote.run(Integer.parseInt(call.substring(0, call.indexOf('.'))), command);
    } catch (Exception e) {
      PodLog.info("An MPI daemon has ended: " + e.getMessage());
    }
    // Opened for reading too, a pipe doesn't wait for a reader that may have been killed.
    try (var pipe = new RandomAccessFile(folder.resolve(call + ".status").toFile(), "rw")) {
      pipe.write((status + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      PodLog.info(
          "mpirun could not be told that a daemon has ended: " + FileSystemUtil.describe(e));
    }
  }

  /** Runs shell text on one host of the gang. */
  @FunctionalInterface
  public interface RemoteExecutor {
    int run(int host, String command) throws Exception;
  }
}
