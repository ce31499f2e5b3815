package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;

/** One aspect of a resource's state, in the form that kubectl and GitOps tools read. */
public record Condition(
    @Required @JsonPropertyDescription("The aspect, such as Ready.") String type,
    @Required @Pattern("^(True|False|Unknown)$") @JsonPropertyDescription("True, False or Unknown.")
        String status,
    @Required @JsonPropertyDescription("Why, in one word.") String reason,
    @Required @JsonPropertyDescription("Why, in plain words.") String message,
    @Required @JsonPropertyDescription("The generation of the spec that was judged.")
        long observedGeneration,
    @Required @JsonPropertyDescription("When the status last changed.")
        String lastTransitionTime) {}
