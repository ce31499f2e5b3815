package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Pool;
import org.jspecify.annotations.Nullable;

/** Where hosts come from: the dedicated cluster, or a pool, whose size bounds all its types. */
final class Source {
  private final @Nullable Lending lending;
  private int places;

  private Source(@Nullable Lending lending, int places) {
    this.lending = lending;
    this.places = places;
  }

  static Source dedicated() {
    return new Source(null, Pool.UNLIMITED);
  }

  static Source of(Lending lending, int places) {
    return new Source(lending, places);
  }

  /** Returns the pool, or null for dedicated hosts. */
  @Nullable Lending lending() {
    return lending;
  }

  Host.Role role() {
    return lending == null ? Host.Role.DEDICATED : Host.Role.DESKTOP;
  }

  /** Returns the most hosts that it ever gives at once. */
  int size() {
    return lending == null ? Pool.UNLIMITED : lending.pool().size();
  }

  /** Returns how many more idle hosts may be taken. */
  int places() {
    return places;
  }

  void use(int hosts) {
    places = Math.max(0, places - hosts);
  }

  boolean ready(Host host) {
    return lending == null || lending.ready(host);
  }
}
