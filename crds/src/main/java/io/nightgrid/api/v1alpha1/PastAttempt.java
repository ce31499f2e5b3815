package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An attempt that has ended. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record PastAttempt(
    @Required @JsonPropertyDescription("Counted from 1.") int number,
    @Required @JsonPropertyDescription("The names of its Nodes, the leader first.")
        List<String> nodes,
    @Nullable @JsonPropertyDescription("The DesktopPool of the hosts. Absent on dedicated hosts.")
        String pool,
    @Required @JsonPropertyDescription("When the hosts were chosen.") String placedAt,
    @Required @JsonPropertyDescription("When the attempt ended.") String endedAt,
    @Required
        @JsonPropertyDescription(
            "Why it ended, in one word, such as Finished, WindowClosed, OwnerReturned or HostLost.")
        String reason,
    @Required @JsonPropertyDescription("Why it ended, in plain words.") String message,
    @Nullable
        @JsonPropertyDescription(
            "The Node that ended it, if that is known, such as the desktop whose owner came back.")
        String host,
    @Nullable @JsonPropertyDescription("The position of the checkpoint that it resumed from.")
        String resumedFrom,
    @Nullable @JsonPropertyDescription("The position of the last checkpoint that it committed.")
        String savedUpTo) {}
