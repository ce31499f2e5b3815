package io.nightgrid.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.api.v1alpha1.CustomDialect;
import io.nightgrid.api.v1alpha1.SolverSpec;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.protocol.order.SolverCapabilities;
import org.jspecify.annotations.Nullable;

/**
 * A Solver's spec, with what the verbs ask of one.
 *
 * @param json the spec as the server sent it, whose size counts toward a run order's limit
 */
public record SolverSpecView(SolverSpec spec, JsonNode json) {
  public static SolverSpecView of(JsonNode spec) {
    return new SolverSpecView(ApiJson.bind(spec, SolverSpec.class), spec);
  }

  public static SolverSpecView get(Kubectl kubectl, String name) {
    return of(kubectl.json("", "get", "--", ApiKind.SOLVER.resource(), name).path("spec"));
  }

  public CustomDialect.@Nullable Checkpoint customCheckpoint() {
    return spec.custom() == null ? null : spec.custom().checkpoint();
  }

  public SolverCapabilities capabilities() {
    return SolverCapabilities.of(spec.dialect(), customCheckpoint() != null);
  }
}
