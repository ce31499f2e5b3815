package io.nightgrid.agent.platform.linux.confinement;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A pod's own mount and IPC namespaces. Its temporary files, shared memory and semaphores go with
 * it, and the folders that it must not read look empty. Making them needs root.
 */
public final class PodNamespaces {
  private static final List<Path> TEMPORARY = List.of(Path.of("/tmp"), Path.of("/var/tmp"));

  /**
   * Runs in the pod's scratch folder, and takes the folder behind its temporary ones, then those to
   * hide. Its own paths are relative, because the mounts may cover the scratch folder.
   */
  private static final String MOUNT =
      """
      scratch=$PWD
      cd "$1"
      mount --no-canonicalize --bind tmp /tmp
      mount --no-canonicalize --bind var/tmp /var/tmp
      [ "$scratch" -ef "../${scratch##*/}" ] ||
        mount --no-canonicalize --bind "../${scratch##*/}" "$scratch"
      cd "$scratch"
      mount --types tmpfs --options nosuid,nodev tmpfs /dev/shm
      [ ! -d /dev/mqueue ] || mount --types mqueue mqueue /dev/mqueue
      while shift && [ "$1" != -- ]; do
        mount --types tmpfs --options ro,mode=0 tmpfs "$1"
      done
      shift
      unset OLDPWD
      exec "$@"
      """;

  private PodNamespaces() {}

  /**
   * Lays out a pod's temporary folders, and returns the arguments to put before each of its
   * commands. Mounts that the host makes later, as an automounter does, reach the pod too.
   *
   * @param backing an empty folder beside {@code scratch} that only root may enter
   */
  public static List<String> prepare(Path scratch, Path backing, List<Path> hidden)
      throws IOException {
    Path realScratch = scratch.toRealPath();
    for (Path temporary : TEMPORARY) {
      Files.setAttribute(createBelow(backing, temporary), "unix:mode", 01777);
      if (realScratch.startsWith(temporary)) {
        createBelow(backing, realScratch);
      }
    }
    var argv = new ArrayList<>(List.of("unshare", "--mount", "--ipc", "--propagation=slave"));
    argv.addAll(List.of("sh", "-ec", MOUNT, "nightgrid", backing.toString()));
    hidden.stream()
        .filter(folder -> !realScratch.startsWith(folder))
        .forEach(folder -> argv.add(folder.toString()));
    argv.add("--");
    return argv;
  }

  private static Path createBelow(Path backing, Path absolute) throws IOException {
    return Files.createDirectories(backing.resolve(absolute.subpath(0, absolute.getNameCount())));
  }
}
