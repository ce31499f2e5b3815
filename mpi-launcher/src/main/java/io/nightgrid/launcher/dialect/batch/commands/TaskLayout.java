package io.nightgrid.launcher.dialect.batch.commands;

import io.nightgrid.protocol.order.GangOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a batch job's tasks lie on its hosts.
 *
 * @param tasks how many each host has, in the gang's order
 */
public record TaskLayout(List<String> nodes, List<Integer> tasks, int cpusPerTask) {
  /** A task belongs to the host that has its first core. */
  public static TaskLayout of(List<GangOrder.Member> members, int cpusPerTask) {
    var tasks = new ArrayList<Integer>();
    int cores = 0;
    int placed = 0;
    for (GangOrder.Member member : members) {
      cores += member.ranks();
      int upToHere = (cores + cpusPerTask - 1) / cpusPerTask;
      tasks.add(upToHere - placed);
      placed = upToHere;
    }
    return new TaskLayout(
        members.stream().map(GangOrder.Member::node).toList(), tasks, cpusPerTask);
  }

  public int total() {
    return tasks.stream().mapToInt(Integer::intValue).sum();
  }

  /** Returns how many cores each host's tasks have. */
  List<Integer> cores() {
    return tasks.stream().map(count -> count * cpusPerTask).toList();
  }

  /** Returns each host's name as often as it has tasks, which every MPI reads as a host file. */
  public List<String> nodeOfEachTask() {
    return IntStream.range(0, nodes.size())
        .boxed()
        .flatMap(host -> Collections.nCopies(tasks.get(host), nodes.get(host)).stream())
        .toList();
  }
}
