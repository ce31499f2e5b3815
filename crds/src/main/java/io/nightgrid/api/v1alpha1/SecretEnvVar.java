package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** An environment variable whose value is in a Secret. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record SecretEnvVar(
    @Required
        @Pattern("^[A-Za-z_][A-Za-z0-9_]*$")
        @Size(max = 256)
        @JsonPropertyDescription("The variable's name.")
        String name,
    @Required
        @Pattern(SchemaPatterns.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription("A Secret in the job's namespace.")
        String secretName,
    @Required
        @Pattern("^[-._A-Za-z0-9]+$")
        @Size(max = 253)
        @JsonPropertyDescription("The key whose value is taken: UTF-8 text of at most 32 KiB.")
        String key) {}
