package io.nightgrid.launcher.gang;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.Threads;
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
public final class Membership {
  private static final int CONNECT_MILLIS = 3000;

  private final GangOrder gang;
  private final int host;
  private final Link link;

  private Membership(GangOrder gang, int host, Link link) {
    this.host = host;
    this.gang = gang;
    this.link = link;
  }

  /** Dials the leader until it answers, or the gang's time to form is up. */
  public static Membership join(GangOrder gang, int host, Duration silence)
      throws IOException, GeneralSecurityException, HostLostException, InterruptedException {
    long deadline = System.nanoTime() + gang.formWithin().toNanos();
    SSLSocketFactory sockets = gang.credential().tls().getSocketFactory();
    var leader = new InetSocketAddress(gang.leader().address(), gang.port());
    while (true) {
      var socket = (SSLSocket) sockets.createSocket();
      try {
        socket.connect(leader, CONNECT_MILLIS);
        var link = new Link(socket, silence);
        // The leader of an earlier attempt may still hold the port. It fails this, and we go on.
        socket.startHandshake();
        link.send(0, new Message.Hello(host));
        return new Membership(gang, host, link);
      } catch (IOException e) {
        socket.close();
        if (System.nanoTime() - deadline > 0) {
          throw new HostLostException(
              "The leader %s did not answer on port %d of %s within %d s: %s"
                  .formatted(
                      gang.leader().node(),
                      gang.port(),
                      gang.leader().address(),
                      gang.formWithin().toSeconds(),
                      Disk.explain(e)));
        }
        Thread.sleep(Gang.RETRY.toMillis());
      }
    }
  }

  /** Carries out the leader's requests until it ends the attempt, and returns its outcome. */
  public AttemptOutcome serve(Worker worker) throws HostLostException {
    var end = new CompletableFuture<AttemptOutcome>();
    CompletableFuture<String> loss =
        Threads.call("link", () -> link.converse(receiver(new PortCheck(gang, host, worker), end)));
    CompletableFuture.anyOf(end, loss).join();
    if (end.isDone()) {
      return end.join();
    }
    throw new HostLostException(
        "The leader %s was lost: %s.".formatted(gang.leader().node(), loss.join()));
  }

  private Consumer<Link.Envelope> receiver(Worker worker, CompletableFuture<AttemptOutcome> end) {
    return envelope -> {
      if (envelope.message() instanceof Message.End last) {
        end.complete(last.outcome());
      } else if (envelope.id() != 0) {
        Threads.start("request", () -> link.send(envelope.id(), worker.answer(envelope.message())));
      }
    };
  }

  /** Asks the leader to checkpoint and stop the whole gang. */
  public void requestStop() {
    link.send(0, new Message.Stop());
  }
}
