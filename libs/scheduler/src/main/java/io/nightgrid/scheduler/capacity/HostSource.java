package io.nightgrid.scheduler.capacity;

import io.nightgrid.scheduler.model.site.DesktopPoolRules;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import org.jspecify.annotations.Nullable;

/** The dedicated cluster or one pool. A pool's size limits its hosts across all machine types. */
public final class HostSource {
  private final @Nullable PoolAllocator allocator;
  private int hostsLeft;

  private HostSource(@Nullable PoolAllocator allocator, int hostsLeft) {
    this.allocator = allocator;
    this.hostsLeft = hostsLeft;
  }

  public static HostSource dedicated() {
    return new HostSource(null, DesktopPoolRules.UNLIMITED);
  }

  public static HostSource of(PoolAllocator allocator, int hostsLeft) {
    return new HostSource(allocator, hostsLeft);
  }

  /** Returns the pool, or null for dedicated hosts. */
  public @Nullable PoolAllocator allocator() {
    return allocator;
  }

  public SchedulableHost.Role role() {
    return allocator == null ? SchedulableHost.Role.DEDICATED : SchedulableHost.Role.DESKTOP;
  }

  /** Returns the most hosts that may be in use at once. */
  int size() {
    return allocator == null ? DesktopPoolRules.UNLIMITED : allocator.pool().size();
  }

  /** Returns how many more idle hosts may be taken. */
  int hostsLeft() {
    return hostsLeft;
  }

  void use(int hosts) {
    hostsLeft = Math.max(0, hostsLeft - hosts);
  }

  public boolean ready(SchedulableHost host) {
    return allocator == null || allocator.ready(host);
  }
}
