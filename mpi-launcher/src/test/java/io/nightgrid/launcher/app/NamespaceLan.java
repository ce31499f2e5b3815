package io.nightgrid.launcher.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.GangOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Hosts with a network and a host name each, on a switch that leads nowhere else. As on desktops,
 * the interfaces have different names, and every host has a second one with the same address.
 */
final class NamespaceLan implements AutoCloseable {
  private static final String HOST =
      """
      hostname desk-%1$d
      mount -t sysfs sysfs /sys
      ip link set lo up
      ip link add docker0 type bridge
      ip address add 172.17.0.1/16 dev docker0
      ip link set docker0 up
      ip link add lan%1$d type veth peer name port%1$d netns %2$d
      ip address add %3$s/24 dev lan%1$d
      ip link set lan%1$d up
      nsenter --target %2$d --net ip link set port%1$d master switch up
      """;

  private final List<Process> hosts = new ArrayList<>();
  private final Process wiring = hold("ip link add switch up type bridge");

  NamespaceLan(int size) throws IOException {
    for (int host = 0; host < size; host++) {
      hosts.add(hold(HOST.formatted(host, wiring.pid(), address(host))));
    }
  }

  /** Sets new namespaces up. They last until the process's input closes, or this JVM ends. */
  private static Process hold(String setUp) throws IOException {
    Process holder =
        new ProcessBuilder(
                "unshare", "--net", "--uts", "--mount", "sh", "-ec", setUp + "\necho up; exec cat")
            .redirectErrorStream(true)
            .start();
    assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("up");
    return holder;
  }

  static String address(int host) {
    return "10.77.0." + (10 + host);
  }

  /** Returns the words that run a command on a host. */
  List<String> enter(int host) {
    return List.of("nsenter", "--target", "" + hosts.get(host).pid(), "--net", "--uts", "--mount");
  }

  String run(int host, String command) throws Exception {
    var words = new ArrayList<>(enter(host));
    words.addAll(List.of("sh", "-c", command));
    return TestPrograms.run(words);
  }

  /** Checks that every host listens for other hosts, and only on these ports. */
  void assertListensOnlyWithin(GangOrder.PortRange ports) throws Exception {
    for (int host = 0; host < hosts.size(); host++) {
      // The one socket of a launcher is the gang's port.
      List<String> open =
          run(host, "ss -Hltunp | grep -v '((\"java\"' | awk '{print $5}'").lines().toList();
      assertThat(open.stream().filter(socket -> !socket.matches("(127\\.0\\.0\\.1|\\[::1]):.*")))
          .isNotEmpty()
          .map(socket -> Integer.parseInt(socket.replaceAll(".*:", "")))
          .allSatisfy(port -> assertThat(port).isBetween(ports.first(), ports.last()));
    }
  }

  @Override
  public void close() {
    hosts.forEach(Process::destroyForcibly);
    wiring.destroyForcibly();
  }
}
