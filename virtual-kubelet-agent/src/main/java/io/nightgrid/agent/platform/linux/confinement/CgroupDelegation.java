package io.nightgrid.agent.platform.linux.confinement;

import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Prepares the cgroups delegated to the agent. Root could write to others, and must not. */
public final class CgroupDelegation {
  private static final Pattern UNIT =
      Pattern.compile("\\d+:([^:]*):/((?:.*/)?nightgrid-agent\\.service)(?:/.*)?");
  private static final List<String> CONTROLLERS = List.of("memory", "cpu", "io", "blkio");

  private CgroupDelegation() {}

  /** Returns the folders of the agent's systemd unit, or none if it runs outside that. */
  public static List<Path> ofOwnUnit() throws IOException {
    return ofUnit(Files.readAllLines(Path.of("/proc/self/cgroup")), Path.of("/sys/fs/cgroup"));
  }

  static List<Path> ofUnit(List<String> memberships, Path mounts) {
    return memberships.stream()
        .map(UNIT::matcher)
        .filter(Matcher::matches)
        .flatMap(line -> mountsOf(line.group(1), mounts).map(top -> top.resolve(line.group(2))))
        .filter(folder -> Files.isWritable(new Cgroup(folder).membersFile()))
        .toList();
  }

  /** Version 2 hands controllers down only from a cgroup with no process, so the agent moves. */
  static void prepare(Path folder) throws IOException {
    var top = new Cgroup(folder);
    if (!Files.isWritable(top.membersFile())) {
      throw new IOException(
          "%s is no cgroup that the agent may write to. Delegate it, or change jobs.cgroups."
              .formatted(folder));
    }
    List<String> offered = List.of(String.join(" ", top.lines("cgroup.controllers")).split(" "));
    List<String> wanted = CONTROLLERS.stream().filter(offered::contains).toList();
    if (!wanted.isEmpty()) {
      var leaf = new Cgroup(Files.createDirectories(folder.resolve("agent")));
      for (long pid : top.members()) {
        if (ProcfsReader.stat(pid).isPresent()) {
          leaf.set("cgroup.procs", pid);
        }
      }
      top.set("cgroup.subtree_control", "+" + String.join(" +", wanted));
    }
  }

  private static Stream<Path> mountsOf(String controllers, Path mounts) {
    return controllers.isEmpty()
        ? Stream.of(mounts, mounts.resolve("unified"))
        : Stream.of(controllers.split(",")).filter(CONTROLLERS::contains).map(mounts::resolve);
  }
}
