package io.nightgrid.agent.platform.linux.confinement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nightgrid.agent.fixtures.TestOrderBuilder;
import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import io.nightgrid.protocol.order.GangOrder;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MpiPortFilterTest {
  /** Loads the rules into a network of its own, and has each user dial a port that listens. */
  private static final String DIAL =
      """
      PATH=$PATH:/usr/sbin
      ip link set lo up
      nft "$0"
      exec /usr/bin/python3 -c '
      import os, socket
      servers = [socket.create_server(("127.0.0.1", port)) for port in (23100, 24000)]
      for user, port in (4211, 23100), (4212, 23100), (1000, 23100), (1000, 24000):
          os.seteuid(user)
          print(user, port, socket.socket().connect_ex(("127.0.0.1", port)) == 0)
          os.seteuid(0)'
      """;

  @Test
  void onlyTheUsersOfTheHostsJobsReachMpisPorts() throws IOException {
    assumeTrue(ProcfsReader.ownUser() == 0, "A packet filter needs root.");
    String table =
        MpiPortFilter.table(List.of(pod(4211, "10.0.0.1", "fd00::2"), pod(4212, "10.0.0.1")));

    var command =
        SystemCommandRunner.command(List.of("unshare", "--net", "sh", "-ec", DIAL, table));

    assertThat(new String(SystemCommandRunner.output(command), UTF_8).lines())
        .containsExactly(
            "4211 23100 True", "4212 23100 True", "1000 23100 False", "1000 24000 True");
  }

  @Test
  void textInPlaceOfAnAddressNeverBecomesARule() {
    assertThatIOException()
        .isThrownBy(() -> MpiPortFilter.table(List.of(pod(4211, "10.0.0.1 accept"))))
        .withMessage("the address of ws-1 is no IP address");
  }

  private static AdmittedPod pod(long user, String... addresses) {
    var orders = new TestOrderBuilder("p", Instant.EPOCH);
    orders.user = user;
    orders.addresses = List.of(addresses);
    orders.mpiPorts = new GangOrder.PortRange(23100, 23999);
    return new AdmittedPod("uid-" + user, orders.signed(), orders.order(), Map.of(), 0);
  }
}
