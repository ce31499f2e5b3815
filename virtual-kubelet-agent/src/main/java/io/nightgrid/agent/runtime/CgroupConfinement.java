package io.nightgrid.agent.runtime;

import io.nightgrid.agent.host.Globs;
import io.nightgrid.agent.host.Procfs;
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
public final class CgroupConfinement implements Confinement {
  private static final Logger LOG = LoggerFactory.getLogger(CgroupConfinement.class);
  private static final String JOIN = "echo $$ > \"$0\" || exit 126; exec \"$@\"";

  private final List<Path> roots;
  private final MarkConfinement marks;
  private final boolean yielding;
  private final String prefix;
  private final AtomicInteger serial = new AtomicInteger();

  public CgroupConfinement(List<Path> roots, MarkConfinement marks, boolean yielding)
      throws IOException {
    this.roots = roots;
    this.marks = marks;
    this.yielding = yielding;
    this.prefix = "pod-" + marks.agentMark() + "-";
    for (Path root : roots) {
      Delegation.prepare(root);
    }
    if (roots.stream().map(Cgroup::new).noneMatch(Cgroup::limitsMemory)) {
      LOG.warn("Pods have no memory limit, since {} lack the memory controller", roots);
    }
  }

  @Override
  public Enclosure enclose(long memoryLimitBytes) throws IOException {
    String name = prefix + serial.incrementAndGet();
    List<Cgroup> cgroups = roots.stream().map(root -> new Cgroup(root.resolve(name))).toList();
    try {
      for (Cgroup cgroup : cgroups) {
        Files.createDirectory(cgroup.folder());
        cgroup.limitMemory(memoryLimitBytes);
        if (yielding) {
          cgroup.makeIdle();
        }
      }
      return new Grouped(cgroups, marks.enclose(cgroups.get(0).membersFile()));
    } catch (IOException e) {
      remove(cgroups);
      throw e;
    }
  }

  @Override
  public boolean holds(long pid) {
    return marks.holds(pid) || Procfs.cgroups(pid).contains("/" + prefix);
  }

  @Override
  public boolean killLeftovers() throws IOException {
    List<Path> patterns = roots.stream().map(root -> root.resolve(prefix + "*")).toList();
    List<Cgroup> left = new Globs(patterns).list().stream().map(Cgroup::new).toList();
    boolean inCgroups = killAll(left);
    if (!inCgroups) {
      remove(left);
    }
    return marks.killLeftovers() || inCgroups;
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

  private record Grouped(List<Cgroup> cgroups, Enclosure marked) implements Enclosure {
    @Override
    public List<String> entry() {
      var words = new ArrayList<>(marked.entry());
      cgroups.forEach(one -> words.addAll(List.of("sh", "-c", JOIN, one.membersFile().toString())));
      return words;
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
