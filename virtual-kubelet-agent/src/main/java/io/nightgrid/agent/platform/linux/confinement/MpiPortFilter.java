package io.nightgrid.agent.platform.linux.confinement;

import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import io.nightgrid.protocol.order.GangOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Keeps all but a pod's own gang away from MPI's ports, since MPI checks nobody's identity. The
 * rules are in an nftables table of their own, which exists only while a pod is here. It can only
 * refuse: what it lets pass still meets the host's other rules.
 */
public final class MpiPortFilter {
  private static final Pattern ADDRESS = Pattern.compile("[0-9a-fA-F:.]+");

  /** Declaring the table first lets the deletion succeed where there is none. */
  private static final String DELETE = "table inet nightgrid\ndelete table inet nightgrid\n";

  private static final String TABLE =
      """
      table inet nightgrid {
        chain input {
          type filter hook input priority 0;
          tcp flags & (syn | ack) != syn accept
          iif lo accept
          %s
        }
        chain output {
          type filter hook output priority 0;
          tcp flags & (syn | ack) != syn accept
          %s
        }
      }
      """;

  private final List<AdmittedPod> pods = new ArrayList<>();

  public synchronized void add(AdmittedPod pod) throws IOException {
    pods.add(pod);
    write();
  }

  public synchronized void remove(AdmittedPod pod) throws IOException {
    if (pods.remove(pod)) {
      write();
    }
  }

  /** Replaces the table in one step, with the rules for the pods that are here. */
  public synchronized void write() throws IOException {
    try {
      SystemCommandRunner.run("/usr/sbin/nft", DELETE + (pods.isEmpty() ? "" : table(pods)));
    } catch (IOException e) {
      throw new IOException("MPI's ports can't be guarded with nftables: " + e.getMessage(), e);
    }
  }

  /**
   * A host admits the gang's addresses. It also lets only the job's user dial them, so that other
   * users on the gang's hosts are kept out too.
   */
  static String table(List<AdmittedPod> pods) throws IOException {
    var input = new ArrayList<String>();
    var output = new ArrayList<String>();
    for (AdmittedPod pod : pods) {
      GangOrder.PortRange range = pod.order().gang().mpiPorts();
      if (range == null) {
        continue;
      }
      String ports = "tcp dport %s-%s ".formatted(range.first(), range.last());
      var destinations = new ArrayList<>(List.of("oif lo"));
      for (GangOrder.Member member : pod.order().gang().members()) {
        input.add(0, ports + match("saddr", member) + " accept");
        destinations.add(match("daddr", member));
      }
      input.add(ports + "reject with tcp reset");
      for (String destination : destinations) {
        output.add(0, ports + destination + " meta skuid " + pod.user() + " accept");
        output.add(ports + destination + " reject with tcp reset");
      }
    }
    return TABLE.formatted(String.join("\n", input), String.join("\n", output));
  }

  private static String match(String field, GangOrder.Member member) throws IOException {
    // Each host reports its own address, and nft runs as root.
    if (!ADDRESS.matcher(member.address()).matches()) {
      throw new IOException("the address of " + member.node() + " is no IP address");
    }
    return (member.address().contains(":") ? "ip6 " : "ip ") + field + " " + member.address();
  }
}
