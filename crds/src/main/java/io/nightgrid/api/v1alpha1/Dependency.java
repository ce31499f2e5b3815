package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A job or a whole sweep that must have ended before another job starts. */
@ValidationRule(
    value = "has(self.jobName) != has(self.sweepName)",
    message = "give one of jobName and sweepName")
@ValidationRule(value = "!has(self.uid) || has(self.jobName)", message = "uid needs jobName")
@JsonIgnoreProperties(ignoreUnknown = true)
public record Dependency(
    @Nullable
        @Pattern(SchemaPatterns.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription("A job in the same namespace.")
        String jobName,
    @Nullable
        @Size(min = 1, max = 63)
        @JsonPropertyDescription(
            "That job's UID, so that a later job of the same name doesn't count.")
        String uid,
    @Nullable
        @Pattern(SchemaPatterns.LABEL_VALUE)
        @Size(max = 63)
        @JsonPropertyDescription("A sweep in the same namespace, all of whose jobs must end.")
        String sweepName,
    @Default("Success")
        @JsonPropertyDescription(
            "Success: the job, or every job of the sweep, has Succeeded. Failure: the job, or one of the sweep, has ended in another way. Any: either.")
        Outcome outcome) {

  /** The way in which the earlier job must end. */
  public enum Outcome {
    @JsonProperty("Success")
    SUCCESS,
    @JsonProperty("Failure")
    FAILURE,
    @JsonProperty("Any")
    ANY
  }
}
