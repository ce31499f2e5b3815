package io.nightgrid.agent.platform.linux.confinement;

import io.nightgrid.agent.platform.linux.os.PathGlobs;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each pod a cgroup in every delegated hierarchy, which limits its memory and which a job's
 * user can't leave. The processes are marked as well, for the guard that comes with the mark.
 */
public final class CgroupConfinement implements ProcessConfinement {
  private static final Logger LOG = LoggerFactory.getLogger(CgroupConfinement.class);
  private static final String JOIN = "echo $$ > \"$0\" || exit 126; exec \"$@\"";

  private final List<Path> roots;
  private final UnprivilegedConfinement marks;
  private final boolean idlePriority;
  private final String prefix;
  private final AtomicInteger serial = new AtomicInteger();

  public CgroupConfinement(List<Path> roots, UnprivilegedConfinement marks, boolean idlePriority)
      throws IOException {
    this.roots = roots;
    this.marks = marks;
    this.idlePriority = idlePriority;
    this.prefix = "pod-" + marks.agentMark() + "-";
    for (Path root : roots) {
      CgroupDelegation.prepare(root);
    }
    if (roots.stream().map(Cgroup::new).noneMatch(Cgroup::limitsMemory)) {
      LOG.warn("Pods have no memory limit, since {} lack the memory controller", roots);
    }
  }

  @Override
  public Group createGroup(long memoryLimitBytes) throws IOException {
    String name = prefix + serial.incrementAndGet();
    List<Cgroup> cgroups = roots.stream().map(root -> new Cgroup(root.resolve(name))).toList();
    try {
      for (Cgroup cgroup : cgroups) {
        Files.createDirectory(cgroup.folder());
        cgroup.limitMemory(memoryLimitBytes);
        if (idlePriority) {
          cgroup.makeIdle();
          cgroup.limitDisks(disks());
        }
      }
      return new CgroupGroup(cgroups, marks.createGroup(cgroups.get(0).membersFile()));
    } catch (IOException e) {
      remove(cgroups);
      throw e;
    }
  }

  @Override
  public boolean contains(long pid) {
    return marks.contains(pid) || ProcfsReader.cgroups(pid).contains("/" + prefix);
  }

  @Override
  public boolean killLeftovers() throws IOException {
    List<Path> patterns = roots.stream().map(root -> root.resolve(prefix + "*")).toList();
    List<Cgroup> left = new PathGlobs(patterns).list().stream().map(Cgroup::new).toList();
    boolean inCgroups = killAll(left);
    if (!inCgroups) {
      remove(left);
    }
    return marks.killLeftovers() || inCgroups;
  }

  /** Returns the numbers of the physical disks. What goes through LVM or RAID arrives at those. */
  private static List<String> disks() throws IOException {
    var numbers = new ArrayList<String>();
    for (Path disk : new PathGlobs(List.of(Path.of("/sys/block/*"))).list()) {
      if (Files.exists(disk.resolve("device")) && Files.exists(disk.resolve("dev"))) {
        numbers.add(Files.readString(disk.resolve("dev")).strip());
      }
    }
    return numbers;
  }

  private static boolean killAll(List<Cgroup> cgroups) throws IOException {
    for (Cgroup cgroup : cgroups) {
      cgroup.kill();
    }
    List<ProcessHandle> handles =
        membersOf(cgroups).stream().map(ProcessHandle::of).flatMap(Optional::stream).toList();
    // A handle is tied to one process. Listing again after taking it rules out a reused id.
    Set<Long> members = membersOf(cgroups);
    handles.stream()
        .filter(one -> members.contains(one.pid()))
        .forEach(ProcessHandle::destroyForcibly);
    return !members.isEmpty();
  }

  private static Set<Long> membersOf(List<Cgroup> cgroups) throws IOException {
    var members = new TreeSet<Long>();
    for (Cgroup cgroup : cgroups) {
      members.addAll(cgroup.members());
    }
    return members;
  }

  private static void remove(List<Cgroup> cgroups) throws IOException {
    for (Cgroup cgroup : cgroups) {
      Files.deleteIfExists(cgroup.folder());
    }
  }

  private record CgroupGroup(List<Cgroup> cgroups, Group marked) implements Group {
    @Override
    public List<String> commandPrefix() {
      var argv = new ArrayList<>(marked.commandPrefix());
      cgroups.forEach(one -> argv.addAll(List.of("sh", "-c", JOIN, one.membersFile().toString())));
      return argv;
    }

    @Override
    public List<Long> members() throws IOException {
      return List.copyOf(membersOf(cgroups));
    }

    @Override
    public boolean kill() throws IOException {
      return killAll(cgroups) || marked.kill();
    }

    @Override
    public boolean ranOutOfMemory() throws IOException {
      for (Cgroup cgroup : cgroups) {
        if (cgroup.ranOutOfMemory()) {
          return true;
        }
      }
      return false;
    }

    @Override
    public void close() throws IOException {
      remove(cgroups);
      marked.close();
    }
  }
}
