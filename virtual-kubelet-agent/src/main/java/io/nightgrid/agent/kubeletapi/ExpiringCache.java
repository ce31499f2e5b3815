package io.nightgrid.agent.kubeletapi;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Caches a few values for a while, so that a scrape costs the API server nothing. */
final class ExpiringCache<Q, A> {
  private static final int SIZE = 64;

  private final Duration timeToLive;
  private final Loader<Q, A> loader;
  private final Map<Q, Entry<A>> entries = new LinkedHashMap<>();

  interface Loader<Q, A> {
    A load(Q key) throws IOException;
  }

  private record Entry<A>(A answer, long nanos) {}

  ExpiringCache(Duration timeToLive, Loader<Q, A> loader) {
    this.timeToLive = timeToLive;
    this.loader = loader;
  }

  A get(Q key) throws IOException {
    synchronized (entries) {
      Entry<A> known = entries.get(key);
      if (known != null && System.nanoTime() - known.nanos() < timeToLive.toNanos()) {
        return known.answer();
      }
    }
    A answer = loader.load(key);
    synchronized (entries) {
      entries.remove(key);
      entries.put(key, new Entry<>(answer, System.nanoTime()));
      if (entries.size() > SIZE) {
        entries.remove(entries.keySet().iterator().next());
      }
    }
    return answer;
  }
}
