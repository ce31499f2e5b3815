package io.nightgrid.launcher.gang;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.order.GangOrder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FreePortFinderTest {
  @Test
  void portOfAConnectionThatHasJustEndedIsNotGivenToMpirun() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    int port;
    try (var server = new ServerSocket(0, 1, loopback);
        var client = new Socket(loopback, server.getLocalPort())) {
      port = client.getPort();
      // The side that closes first keeps its port in TIME_WAIT.
      server.accept().close();
    }

    assertThatThrownBy(
            () -> FreePortFinder.anyUnused(new GangOrder.PortRange(port, port), Set.of()))
        .hasMessageContaining("Widen the range");
  }
}
