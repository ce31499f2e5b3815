package io.nightgrid.launcher.gang;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The leader's end of its connection to one follower. */
final class Follower {
  private final Link link;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, CompletableFuture<Message>> unanswered = new ConcurrentHashMap<>();
  private final CompletableFuture<String> gone = new CompletableFuture<>();

  Follower(Link link) {
    this.link = link;
  }

  /** Serves the connection until the follower has gone, and says how it went. */
  String serve(Runnable onStop) {
    String how =
        link.converse(
            envelope -> {
              CompletableFuture<Message> answer = unanswered.remove(envelope.id());
              if (answer != null) {
                answer.complete(envelope.message());
              } else if (envelope.message() instanceof Message.Stop) {
                onStop.run();
              }
            });
    gone.complete(how);
    return how;
  }

  /** Returns the answer, which never comes if the follower is lost. */
  CompletableFuture<Message> ask(Message request) {
    long id = lastId.incrementAndGet();
    var answer = new CompletableFuture<Message>();
    unanswered.put(id, answer);
    link.send(id, request);
    return answer;
  }

  /** Tells the follower to leave. The result completes when it has. */
  CompletableFuture<String> dismiss(Message.End end) {
    link.send(0, end);
    return gone;
  }
}
