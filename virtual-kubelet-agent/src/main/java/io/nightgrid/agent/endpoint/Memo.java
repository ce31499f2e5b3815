package io.nightgrid.agent.endpoint;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Remembers the latest few answers for a while, so that a scrape costs the API server nothing. */
final class Memo<Q, A> {
  private static final int SIZE = 64;

  private final Duration life;
  private final Source<Q, A> source;
  private final Map<Q, Entry<A>> entries = new LinkedHashMap<>();

  interface Source<Q, A> {
    A ask(Q question) throws IOException;
  }

  private record Entry<A>(A answer, long nanos) {}

  Memo(Duration life, Source<Q, A> source) {
    this.life = life;
    this.source = source;
  }

  A get(Q question) throws IOException {
    synchronized (entries) {
      Entry<A> known = entries.get(question);
      if (known != null && System.nanoTime() - known.nanos() < life.toNanos()) {
        return known.answer();
      }
    }
    A answer = source.ask(question);
    synchronized (entries) {
      entries.remove(question);
      entries.put(question, new Entry<>(answer, System.nanoTime()));
      if (entries.size() > SIZE) {
        entries.remove(entries.keySet().iterator().next());
      }
    }
    return answer;
  }
}
