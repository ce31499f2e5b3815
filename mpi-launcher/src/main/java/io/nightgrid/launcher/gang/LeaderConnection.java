package io.nightgrid.launcher.gang;

import static io.nightgrid.storage.files.FileSystemUtil.describe;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** A follower's end of its connection to the leader. */
public record LeaderConnection(GangOrder gang, int host, GangConnection connection) {
  private static final int CONNECT_MILLIS = 3000;

  /** Dials the leader until it answers, or the gang's time to form is up. */
  public static LeaderConnection join(GangOrder gang, int host, Duration heartbeatTimeout)
      throws IOException, GeneralSecurityException, HostLostException, InterruptedException {
    long deadline = System.nanoTime() + gang.formWithin().toNanos();
    SSLSocketFactory sockets = gang.credential().tls().getSocketFactory();
    GangOrder.Member leader = gang.leader();
    var address = new InetSocketAddress(leader.address(), gang.port());
    while (true) {
      var socket = (SSLSocket) sockets.createSocket();
      try {
        socket.connect(address, CONNECT_MILLIS);
        var connection = new GangConnection(socket, heartbeatTimeout);
        // An earlier attempt's leader may still hold the port. It fails the handshake, so we retry.
        socket.startHandshake();
        connection.send(0, new GangMessage.Hello(host));
        return new LeaderConnection(gang, host, connection);
      } catch (IOException e) {
        socket.close();
        if (System.nanoTime() - deadline > 0) {
          long seconds = gang.formWithin().toSeconds();
          throw new HostLostException(
              "The leader %s did not answer on port %d of %s within %d s: %s"
                  .formatted(leader.node(), gang.port(), leader.address(), seconds, describe(e)));
        }
        Thread.sleep(GangCoordinator.RETRY_PAUSE.toMillis());
      }
    }
  }

  /** Carries out the leader's requests until it ends the attempt, and returns its outcome. */
  public AttemptOutcome serve(GangRequestHandler handler) throws HostLostException {
    var end = new CompletableFuture<AttemptOutcome>();
    var receiver = receiver(new MpiPortCheck(gang, host, handler), end);
    var loss = DaemonThreads.call("link", () -> connection.exchangeUntilLost(receiver));
    CompletableFuture.anyOf(end, loss).join();
    if (end.isDone()) {
      return end.join();
    }
    throw new HostLostException(
        "The leader %s was lost: %s.".formatted(gang.leader().node(), loss.join()));
  }

  private Consumer<GangConnection.Envelope> receiver(
      GangRequestHandler handler, CompletableFuture<AttemptOutcome> end) {
    return envelope -> {
      if (envelope.message() instanceof GangMessage.End last) {
        end.complete(last.outcome());
      } else if (envelope.id() != 0) {
        DaemonThreads.start(
            "request", () -> connection.send(envelope.id(), handler.answer(envelope.message())));
      }
    };
  }

  public void requestStop() {
    connection.send(0, new GangMessage.Stop());
  }
}
