package io.nightgrid.scheduler.model.job;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The hosts that lack something that a job needs. Many jobs share one instance, and it may name
 * every host, so its hash is computed once.
 */
public final class AvoidedHosts {
  public static final AvoidedHosts NONE = new AvoidedHosts(Set.of(), "");

  private final Set<String> names;
  private final String lacking;
  private final int hash;

  /** Takes the hosts, and a phrase for what they lack. */
  public AvoidedHosts(Set<String> names, String lacking) {
    this.names = Set.copyOf(names);
    this.lacking = lacking;
    this.hash = Objects.hash(this.names, lacking);
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  public boolean contains(String host) {
    return names.contains(host);
  }

  public String lacking() {
    return lacking;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AvoidedHosts that
        && hash == that.hash
        && lacking.equals(that.lacking)
        && names.equals(that.names);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
