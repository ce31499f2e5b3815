package io.nightgrid.launcher.mpi;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.Threads;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * What {@code mpirun} calls in place of ssh: a shell script that leaves its request in a folder of
 * the leader's scratch, and waits on a pipe for the exit status. Only the job's user can reach it.
 */
public final class RemoteShell {
  private static final String HOST_PREFIX = "nightgrid-host-";
  private static final String REQUEST = ".request";
  private static final int FAILURE = 255;

  private static final String SCRIPT =
      """
      #!/bin/sh
      set -e
      while [ "${1#%1$s}" = "$1" ]; do shift; done
      host=${1#%1$s}
      shift
      if [ "$*" = 'echo $SHELL' ]; then exec echo /bin/sh; fi
      call="${0%%/*}/$host.$$"
      mkfifo "$call.status"
      exec 3<>"$call.status"
      printf '%%s' "$*" >"$call"
      mv "$call" "$call%2$s"
      read -r status <&3
      exit "$status"
      """
          .formatted(HOST_PREFIX, REQUEST);

  private final Path folder;

  RemoteShell(Path folder) {
    this.folder = folder;
  }

  /**
   * Returns the name by which MPI knows a host. It is made up, so MPI can't take the host for the
   * local machine and bypass its launcher.
   */
  static String hostName(int host) {
    return HOST_PREFIX + host;
  }

  /** Writes the script, and returns its path. */
  Path install() throws IOException {
    Path script = Files.writeString(Files.createDirectories(folder).resolve("rsh"), SCRIPT);
    return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
  }

  /** Passes on the calls that have come in, without waiting for them to end. */
  void relay(Remote remote) throws IOException {
    try (var requests = Files.newDirectoryStream(folder, "*" + REQUEST)) {
      for (Path request : requests) {
        String call = request.getFileName().toString().replace(REQUEST, "");
        String command = Files.readString(request);
        Files.delete(request);
        Threads.start("remote-shell", () -> carryOut(call, command, remote));
      }
    }
  }

  private void carryOut(String call, String command, Remote remote) {
    int status = FAILURE;
    try {
      status = remote.run(Integer.parseInt(call.substring(0, call.indexOf('.'))), command);
    } catch (Exception e) {
      Log.say("An MPI daemon has ended: " + e.getMessage());
    }
    // Opened for reading too, a pipe doesn't wait for a reader that may have been killed.
    try (var pipe = new RandomAccessFile(folder.resolve(call + ".status").toFile(), "rw")) {
      pipe.write((status + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      Log.say("mpirun could not be told that a daemon has ended: " + Disk.explain(e));
    }
  }

  /** Runs shell text on one host of the gang. */
  @FunctionalInterface
  public interface Remote {
    /** Returns the exit status, once there is one. */
    int run(int host, String command) throws Exception;
  }
}
