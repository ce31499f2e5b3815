package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a Solver can be used. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record SolverStatus(
    @Nullable
        @JsonPropertyDescription(
            "The generation of the spec that this status is about, or -1 until the operator has seen it.")
        Long observedGeneration,
    @Nullable
        @JsonPropertyDescription("Ready: the spec can be used. Stalled: it must be corrected.")
        List<Condition> conditions) {}
