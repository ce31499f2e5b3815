package io.nightgrid.operator.controller;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.nightgrid.api.v1alpha1.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a resource's conditions. One whose status stays the same keeps its transition time. */
public final class StatusConditionsBuilder {
  private static final String READY = "Ready";

  private final List<Condition> before;
  private final long generation;
  private final Instant now;
  private final List<Condition> after = new ArrayList<>();

  public StatusConditionsBuilder(
      @Nullable List<Condition> before, HasMetadata resource, Instant now) {
    this.before = requireNonNullElse(before, List.of());
    this.generation = resource.getMetadata().getGeneration();
    this.now = now;
  }

  public StatusConditionsBuilder set(String type, boolean holds, String reason, String message) {
    String status = holds ? "True" : "False";
    String since =
        before.stream()
            .filter(each -> each.type().equals(type) && each.status().equals(status))
            .findFirst()
            .map(Condition::lastTransitionTime)
            .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString());
    after.add(new Condition(type, status, reason, message, generation, since));
    return this;
  }

  /** Marks the resource as matching its spec. Flux calls that Current. */
  public StatusConditionsBuilder ready(String reason, String message) {
    return set(READY, true, reason, message);
  }

  /** Marks the resource as waiting for another, which may be on its way. Flux goes on waiting. */
  public StatusConditionsBuilder reconciling(String reason, String message) {
    return set(READY, false, reason, message).set("Reconciling", true, reason, message);
  }

  /** Marks the resource as stuck until it is edited. Flux calls that Failed. */
  public StatusConditionsBuilder stalled(String reason, String message) {
    return set(READY, false, reason, message).set("Stalled", true, reason, message);
  }

  public long generation() {
    return generation;
  }

  public List<Condition> list() {
    return List.copyOf(after);
  }
}
