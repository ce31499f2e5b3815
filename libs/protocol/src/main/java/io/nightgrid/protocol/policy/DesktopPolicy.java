package io.nightgrid.protocol.policy;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that a desktop needs to enforce its pool's rules with the cluster down. No policy means
 * closed.
 *
 * @param spans the next open spans in order, the one in progress first; no two touch
 * @param wantedUntil jobs are expected to need this desktop while its window is open, up to this
 *     time, so it stays awake or wakes for them. If null, it may sleep. It is lent either way.
 */
public record DesktopPolicy(
    int version,
    String pool,
    LendingCriteria criteria,
    List<WindowSpan> spans,
    @Nullable Instant wantedUntil) {
  public static final int VERSION = 1;

  public DesktopPolicy {
    Objects.requireNonNull(pool, "pool");
    Objects.requireNonNull(criteria, "criteria");
    spans = List.copyOf(spans);
  }

  public DesktopPolicy(String pool, LendingCriteria criteria, List<WindowSpan> spans) {
    this(VERSION, pool, criteria, spans, null);
  }

  public DesktopPolicy withWantedUntil(@Nullable Instant until) {
    return new DesktopPolicy(version, pool, criteria, spans, until);
  }

  public static DesktopPolicy parse(String json) throws WireFormatException {
    return VersionedJson.read(json, DesktopPolicy.class, VERSION);
  }

  /** Returns the span in progress, or nothing while the window is closed. */
  public Optional<WindowSpan> spanAt(Instant now) {
    return spans.stream().filter(span -> span.contains(now)).findFirst();
  }
}
