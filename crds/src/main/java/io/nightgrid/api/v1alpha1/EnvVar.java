package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** An environment variable. */
public record EnvVar(
    @Required
        @Pattern("^[A-Za-z_][A-Za-z0-9_]*$")
        @Size(max = 256)
        @JsonPropertyDescription("The variable's name.")
        String name,
    @Required @Size(max = 4096) @JsonPropertyDescription("Its value, taken as it stands.")
        String value) {}
