package io.nightgrid.launcher.gang;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The leader's end of its connection to one follower. */
final class FollowerConnection {
  private final GangConnection connection;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, CompletableFuture<GangMessage>> unanswered = new ConcurrentHashMap<>();
  private final CompletableFuture<String> gone = new CompletableFuture<>();

  FollowerConnection(GangConnection connection) {
    this.connection = connection;
  }

  /** Serves the connection until the follower is lost, and says how it was lost. */
  String serve(Runnable onStop) {
    String how =
        connection.exchangeUntilLost(
            envelope -> {
              CompletableFuture<GangMessage> answer = unanswered.remove(envelope.id());
              if (answer != null) {
                answer.complete(envelope.message());
              } else if (envelope.message() instanceof GangMessage.Stop) {
                onStop.run();
              }
            });
    gone.complete(how);
    return how;
  }

  /** Returns the answer, which never comes if the follower is lost. */
  CompletableFuture<GangMessage> ask(GangMessage request) {
    long id = lastId.incrementAndGet();
    var answer = new CompletableFuture<GangMessage>();
    unanswered.put(id, answer);
    connection.send(id, request);
    return answer;
  }

  /** Tells the follower to leave. The result completes when it has. */
  CompletableFuture<String> dismiss(GangMessage.End end) {
    connection.send(0, end);
    return gone;
  }
}
