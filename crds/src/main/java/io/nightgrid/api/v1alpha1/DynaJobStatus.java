package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a job stands. Times are instants in UTC. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record DynaJobStatus(
    @Nullable
        @JsonPropertyDescription(
            "Pending, Starting, Running, Checkpointing, Suspended, or one of the ends: Succeeded, Failed, Stopped and Cancelled.")
        String phase,
    @Nullable @JsonPropertyDescription("Why the job is in this phase, in one word.") String reason,
    @Nullable @JsonPropertyDescription("Why the job is in this phase, in plain words.")
        String message,
    @Nullable @JsonPropertyDescription("The hosts of the current attempt, in short.") String where,
    @Nullable
        @JsonPropertyDescription("The Solver of the first attempt, and so of every later one.")
        String solverName,
    @Nullable @JsonPropertyDescription("The attempt that holds hosts now.") Attempt attempt,
    @Nullable @JsonPropertyDescription("The latest attempts that have ended, oldest first.")
        List<PastAttempt> history,
    @Nullable @JsonPropertyDescription("The newest checkpoint that the operator has heard of.")
        Checkpoint lastCheckpoint,
    @Nullable @JsonPropertyDescription("How far the solver has come, where it says.")
        Integer percentDone,
    @Nullable
        @JsonPropertyDescription(
            "When the running solver expects to finish, if it isn't interrupted.")
        String estimatedFinish,
    @Nullable
        @JsonPropertyDescription("What is wrong while the solver goes on, such as a full store.")
        String problem,
    @Nullable
        @JsonPropertyDescription(
            "Why the job's input allows no checkpoint, if an attempt has found that. The job then runs on dedicated hosts, or within one window.")
        String whyNoCheckpoint,
    @Nullable @JsonPropertyDescription("The JobQueue of the latest attempt.") String queueName,
    @Nullable @JsonPropertyDescription("The machine type of the latest attempt.")
        String machineType,
    @Nullable
        @JsonPropertyDescription(
            "What the attempts that have ended count toward the queue's limits.")
        Used used,
    @Nullable @JsonPropertyDescription("When the job was sent back to the top of the queue.")
        String requeuedAt,
    @Nullable
        @JsonPropertyDescription(
            "Attempts in a row that saved nothing, not counting owners and closing times.")
        Integer fruitlessAttempts,
    @Nullable @JsonPropertyDescription("The job backs off until this time.") String retryAt,
    @Nullable @JsonPropertyDescription("When the job ended, in whichever way.") String finishedAt,
    @Nullable @JsonPropertyDescription("The solver's exit code, where it has a meaning.")
        Integer exitCode,
    @Nullable @JsonPropertyDescription("The value of spec.retry that has been acted on, if not 0.")
        Integer observedRetry,
    @Nullable
        @JsonPropertyDescription(
            "The UID of the job in spec.restartFrom, once that has a last dump.")
        String restartFromUid,
    @Nullable
        @JsonPropertyDescription(
            "The items of spec.after that have been met. They stay so, whatever becomes of their jobs.")
        List<String> dependenciesMet,
    @Nullable
        @JsonPropertyDescription(
            "What its attempts have found hosts to lack. The namespace's jobs that need it avoid those hosts for a time.")
        List<MissingOnHost> hostFaults,
    @Nullable
        @JsonPropertyDescription(
            "The generation of the spec that this status is about, or -1 until the operator has seen it.")
        Long observedGeneration,
    @Nullable
        @JsonPropertyDescription(
            "Scheduled: the job holds hosts. Finished: it has ended. Succeeded, Failed, Stopped or Cancelled: how. Ready: it needs nobody's help. Reconciling: it waits for something that the site lacks. Stalled: it has failed, or Nightgrid has suspended it.")
        List<Condition> conditions) {

  /** A committed checkpoint. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Checkpoint(
      @Required @JsonPropertyDescription("The number of its manifest in the store.") int number,
      @Required @JsonPropertyDescription("The attempt that committed it.") int attempt,
      @Required @JsonPropertyDescription("When it was committed.") String committedAt,
      @Required @JsonPropertyDescription("How far the solver had come, in its own words.")
          String position,
      @Required @JsonPropertyDescription("Its size.") long bytes,
      @Nullable @JsonPropertyDescription("The time that it took to copy and commit.")
          String took) {}

  /** Something that a job needs and that a host lacked. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record MissingOnHost(
      @Required @JsonPropertyDescription("The Node's name.") String node,
      @Required @JsonPropertyDescription("Folder, FileServer, JobFiles, Solver or Launcher.")
          String kind,
      @Required
          @JsonPropertyDescription("The path, the job's UID, the Solver's name, or the user id.")
          String subject,
      @Required @JsonPropertyDescription("When it was last found missing.") String at,
      @Required @JsonPropertyDescription("How many attempts have found it missing.") int count,
      @Nullable
          @JsonPropertyDescription("The start of the host's agent. A new one clears the fault.")
          String agentStartId,
      @Required @JsonPropertyDescription("Whether another host of the gang had it.")
          boolean othersHadIt) {}

  /** Time that a job has used. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Used(
      @Required @JsonPropertyDescription("The time for which it held hosts.") String runTime,
      @Required @JsonPropertyDescription("That time by its ranks by its hosts' CPU factor.")
          String cpuTime) {}
}
