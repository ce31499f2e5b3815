package io.nightgrid.policy;

import io.nightgrid.wire.FormatException;
import io.nightgrid.wire.Json;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * All that a desktop needs to enforce its pool's rules with the cluster down. No policy means
 * closed.
 *
 * @param spans the next open spans in order, the one in progress first; no two touch
 */
public record DesktopPolicy(int version, String pool, Criteria criteria, List<Span> spans) {
  public static final int VERSION = 1;

  public DesktopPolicy {
    Objects.requireNonNull(pool, "pool");
    Objects.requireNonNull(criteria, "criteria");
    spans = List.copyOf(spans);
  }

  public DesktopPolicy(String pool, Criteria criteria, List<Span> spans) {
    this(VERSION, pool, criteria, spans);
  }

  public static DesktopPolicy parse(String json) throws FormatException {
    return Json.read(json, DesktopPolicy.class, VERSION);
  }

  /** Returns the span in progress, or nothing while the window is closed. */
  public Optional<Span> spanAt(Instant now) {
    return spans.stream().filter(span -> span.contains(now)).findFirst();
  }
}
