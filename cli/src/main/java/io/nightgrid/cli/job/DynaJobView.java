package io.nightgrid.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.ObjectMetadata;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A DynaJob, with what the verbs ask of one. Text that the job lacks reads as empty.
 *
 * @param json what the server sent, which {@code -o} prints
 */
public record DynaJobView(
    ObjectMetadata metadata, DynaJobSpec spec, DynaJobStatus status, JsonNode json) {
  public static DynaJobView of(JsonNode json) {
    var job = ApiKind.DYNA_JOB.bind(json);
    return new DynaJobView(job.metadata(), job.spec(), job.status(), json);
  }

  public String name() {
    return metadata.name();
  }

  public String namespace() {
    return metadata.namespace();
  }

  public String uid() {
    return metadata.uid();
  }

  /** Returns the name as kubectl prints it, and takes it. */
  public String reference() {
    return "dynajob.nightgrid.io/" + name();
  }

  /** A job that the operator has yet to see is Pending too. */
  public String phase() {
    return Objects.toString(status.phase(), "Pending");
  }

  public String reason() {
    return Objects.toString(status.reason(), "");
  }

  public String message() {
    return Objects.toString(status.message(), "");
  }

  public String sweep() {
    return spec.sweep() == null ? "" : spec.sweep().name();
  }

  public String input() {
    return Objects.toString(spec.input(), "");
  }

  /** Returns the Solver that the first attempt used, or else the one that the spec names. */
  public String solverName() {
    return Objects.toString(status.solverName(), Objects.toString(spec.solverName(), ""));
  }

  /** Returns the latest attempts that have ended, oldest first. */
  public List<PastAttempt> history() {
    return Objects.requireNonNullElse(status.history(), List.of());
  }

  /** Says whether the present attempt, or one in the history, has had that host. */
  boolean hasRunOn(String node) {
    Attempt attempt = status.attempt();
    return (attempt != null && attempt.hosts().stream().anyMatch(host -> host.node().equals(node)))
        || history().stream().anyMatch(past -> past.nodes().contains(node));
  }

  public Optional<PastAttempt> lastEndedAttempt() {
    return history().stream().reduce((earlier, later) -> later);
  }

  public boolean hasEnded() {
    return status.finishedAt() != null;
  }

  public boolean succeeded() {
    return phase().equals("Succeeded");
  }

  /** Returns 0 to 100. A job that has ended in any way counts as 100. */
  public int percentComplete() {
    return hasEnded() ? 100 : Objects.requireNonNullElse(status.percentDone(), 0);
  }
}
