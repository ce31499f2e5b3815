package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One placement of a job's gang. It is stored before any of its pods exists. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Attempt(
    @Required @JsonPropertyDescription("Counted from 1.") int number,
    @Required @JsonPropertyDescription("The hosts, the leader first.") List<Host> hosts,
    @Nullable @JsonPropertyDescription("The DesktopPool of the hosts. Absent on dedicated hosts.")
        String pool,
    @Required @JsonPropertyDescription("The machine type that all the hosts share.")
        String machineType,
    @Required @JsonPropertyDescription("The port on which the leader listens.") int port,
    @Required @JsonPropertyDescription("When the hosts were chosen.") String placedAt,
    @Required
        @JsonPropertyDescription("The hosts are released if the gang hasn't formed by this time.")
        String startBy,
    @Nullable @JsonPropertyDescription("When all pods were running.") String startedAt,
    @Nullable @JsonPropertyDescription("When the gang is asked to checkpoint and stop.")
        String stopAt,
    @Nullable @JsonPropertyDescription("When the hosts kill whatever still runs.") String goneBy,
    @Nullable @JsonPropertyDescription("The position of the checkpoint that it resumed from.")
        String resumedFrom,
    @Nullable @JsonPropertyDescription("What it was given beside its hosts.") AttemptTerms terms,
    @Nullable @JsonPropertyDescription("Set once the attempt has begun to end.")
        Stopping stopping) {

  /** One host of a gang. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Host(
      @Required @JsonPropertyDescription("The Node's name.") String node,
      @Required @JsonPropertyDescription("The number of ranks that it runs.") int ranks,
      @Required @JsonPropertyDescription("Its IP address.") String address) {}

  /** The beginning of an attempt's end. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Stopping(
      @Required @JsonPropertyDescription("When it began to end.") String since,
      @Nullable @JsonPropertyDescription("Why, in one word. Absent if a launcher exited by itself.")
          String reason,
      @Nullable @JsonPropertyDescription("Why, in plain words.") String message) {}
}
