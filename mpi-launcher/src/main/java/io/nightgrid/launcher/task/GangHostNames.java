package io.nightgrid.launcher.task;

import static java.util.stream.Collectors.joining;

import io.nightgrid.protocol.order.GangOrder;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The names by which MPI and scripts call the hosts of a gang. */
public record GangHostNames(List<GangOrder.Member> members) {
  /** Returns a made-up name, which MPI can't take for the local machine's. */
  public static String alias(int host) {
    return "nightgrid-host-" + host;
  }

  /** Returns the place of the host that has this name, with or without a domain, or address. */
  public int indexOf(String name) throws CommandUsageException {
    String nodes = members.stream().map(GangOrder.Member::node).collect(joining(", "));
    return find(name)
        .orElseThrow(
            () ->
                new CommandUsageException(
                    "%s is none of the job's hosts. Name one of %s.".formatted(name, nodes)));
  }

  public boolean isHost(String name) {
    return find(name).isPresent();
  }

  private OptionalInt find(String name) {
    IntPredicate exact =
        host ->
            name.equals(alias(host))
                || name.equals(members.get(host).address())
                || name.equalsIgnoreCase(members.get(host).node());
    IntPredicate butForDomain =
        host ->
            !name.matches("[\\d.]*")
                && withoutDomain(name).equalsIgnoreCase(withoutDomain(members.get(host).node()));
    IntPredicate local = host -> host == 0 && name.equals("localhost");
    return IntStream.concat(hosts().filter(exact), hosts().filter(butForDomain.or(local)))
        .findFirst();
  }

  private IntStream hosts() {
    return IntStream.range(0, members.size());
  }

  private static String withoutDomain(String name) {
    return name.split("\\.", -1)[0];
  }
}
