package io.nightgrid.protocol.order;

import io.nightgrid.protocol.signing.GangCredential;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hosts of an attempt, and how they find each other.
 *
 * @param members the leader first; ranks are numbered in this order
 * @param port where the leader listens, on its own address
 * @param formWithin how long launchers wait for each other before they give up
 * @param mpiPorts the only ports on which MPI may listen; null for any
 */
public record GangOrder(
    List<Member> members,
    String machineType,
    int port,
    GangCredential credential,
    Duration formWithin,
    @Nullable PortRange mpiPorts) {
  public GangOrder {
    members = List.copyOf(members);
  }

  GangOrder withKey(String privateKey) {
    var keyed = new GangCredential(credential.certificate(), privateKey);
    return new GangOrder(members, machineType, port, keyed, formWithin, mpiPorts);
  }

  public Member leader() {
    return members.get(0);
  }

  public int ranks() {
    return members.stream().mapToInt(Member::ranks).sum();
  }

  /** A range of TCP ports, both ends included. */
  public record PortRange(int first, int last) {}

  /** One host, with its IP address and the number of ranks that it runs. */
  public record Member(String node, String address, int ranks) {}
}
