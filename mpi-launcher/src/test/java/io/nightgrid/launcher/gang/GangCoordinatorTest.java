package io.nightgrid.launcher.gang;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.signing.GangCredentialFactory;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.PrivateKey;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class GangCoordinatorTest {
  private static final PrivateKey KEY = OrderSigningKeys.generate().getPrivate();
  private static final AttemptProgress FORMING =
      new AttemptProgress(1, AttemptProgress.Stage.FORMING, null, null, null, null, null, 0, null);

  @Test
  void followerOfAnotherAttemptIsKeptOutAndTheMissingHostIsNamed() throws Exception {
    int port = freePort();
    Duration formWithin = Duration.ofSeconds(1);
    var stranger =
        DaemonThreads.call(
            "stranger",
            () ->
                LeaderConnection.join(
                    order(1, port, formWithin), 1, GangCoordinator.HEARTBEAT_TIMEOUT));
    var gang =
        new GangCoordinator(
            order(2, port, formWithin),
            GangCoordinator.HEARTBEAT_TIMEOUT,
            request -> new GangMessage.Done(),
            () -> {});

    assertThatThrownBy(() -> gang.form(() -> FORMING))
        .isInstanceOf(HostLostException.class)
        .hasMessageStartingWith("ws-1 did not join");
    assertThatThrownBy(stranger::join).hasCauseInstanceOf(HostLostException.class);
  }

  @Test
  void hostThatFreezesIsLostThoughItsConnectionStaysOpen() throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var frozen = new Socket(server.getInetAddress(), server.getLocalPort());
        Socket leader = server.accept()) {
      var follower = new FollowerConnection(new GangConnection(leader, Duration.ofSeconds(1)));

      assertThat(follower.serve(() -> {})).isEqualTo("it was silent for 1 s");
      String heard = new GangConnection(frozen, GangCoordinator.HEARTBEAT_TIMEOUT).readLine();
      assertThat(GangConnection.parse(heard).message()).isEqualTo(new GangMessage.Heartbeat());
    }
  }

  private static GangOrder order(int attempt, int port, Duration formWithin) {
    var members =
        List.of(
            new GangOrder.Member("ws-0", "127.0.0.1", 1),
            new GangOrder.Member("ws-1", "127.0.0.2", 1));
    return new GangOrder(
        members, "test", port, GangCredentialFactory.derive(KEY, "uid", attempt), formWithin, null);
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
