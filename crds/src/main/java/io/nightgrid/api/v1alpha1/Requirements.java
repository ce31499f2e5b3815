package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each host of a job must have. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Requirements(
    @Nullable
        @Pattern(SchemaPatterns.BYTES)
        @JsonPropertyDescription("Memory for each rank, such as 2Gi.")
        String memoryPerRank,
    @Nullable
        @Pattern(SchemaPatterns.BYTES)
        @JsonPropertyDescription("Local disk on each host, such as 18Gi.")
        String scratch,
    @Nullable
        @Pattern(SchemaPatterns.BYTES)
        @JsonPropertyDescription("The least swap that a host has.")
        String swap,
    @Nullable
        @Size(min = 1, max = 128)
        @JsonPropertyDescription(
            "The operating system as the host's agent reports it, in any letter case.")
        String os,
    @Nullable
        @Size(max = 32)
        @JsonPropertyDescription("Software that the host's agent lists, in any letter case.")
        List<String> software,
    @Nullable
        @Min(0)
        @Max(1_000_000)
        @JsonPropertyDescription(
            "The least speed of a core, relative to the site's reference host.")
        Double minCpuFactor,
    @Nullable
        @Size(max = 32)
        @JsonPropertyDescription("Labels that the host's Node must all have, as in a pod.")
        Map<String, String> nodeSelector) {}
