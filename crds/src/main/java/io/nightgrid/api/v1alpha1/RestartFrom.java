package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** The job whose last dump another one starts from. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record RestartFrom(
    @Required
        @Pattern(SchemaPatterns.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "A job in the same namespace, with the same Solver and ranks. This one waits for its end.")
        String jobName,
    @Nullable
        @Size(min = 1, max = 1024)
        @ValidationRule(
            value = "!self.startsWith('/') && !('/' + self + '/').contains('/../')",
            message = "must be a path inside the job's folder, such as longer.k")
        @JsonPropertyDescription(
            "A restart deck, relative to this job's folder, such as one with a later end time.")
        String deck) {}
