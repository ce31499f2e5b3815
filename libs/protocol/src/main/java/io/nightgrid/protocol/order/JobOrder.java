package io.nightgrid.protocol.order;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The engineer's part of a run order.
 *
 * @param attempt counted from 1
 * @param input the main input, relative to the job's folder
 * @param env set over the solver's own environment
 * @param memoryPerRankBytes 0 where the job doesn't say
 * @param restartFrom null for a job that starts from its input
 * @param postRun the engineer's command, run on the results once the solver has finished; empty for
 *     none
 * @param knownCheckpoint the number of the newest checkpoint that the operator knows of; 0 for
 *     none. A store that lacks it is not the job's.
 * @param command null but for a batch job
 * @param supplementalGroups the user's further groups, all within the namespace's grant
 * @param secretEnv variables whose values are in Secrets; see {@link OrderSecretVariables}
 */
public record JobOrder(
    String name,
    String uid,
    int attempt,
    long user,
    long group,
    Storage storage,
    String input,
    List<String> args,
    Map<String, String> env,
    long memoryPerRankBytes,
    @Nullable RestartFrom restartFrom,
    List<String> postRun,
    int knownCheckpoint,
    @Nullable CommandOrder command,
    List<Long> supplementalGroups,
    Map<String, SecretKeyRef> secretEnv,
    Checkpointing checkpointing,
    Submission submission) {
  public JobOrder {
    // An order that was signed before an upgrade lacks these.
    supplementalGroups = List.copyOf(requireNonNullElse(supplementalGroups, List.of()));
    secretEnv = Map.copyOf(requireNonNullElse(secretEnv, Map.of()));
    checkpointing = requireNonNullElse(checkpointing, Checkpointing.AUTO);
    submission = requireNonNullElse(submission, Submission.UNKNOWN);
    postRun = List.copyOf(postRun);
    args = List.copyOf(args);
    env = Map.copyOf(env);
  }

  /** Returns as much of an order as it takes to find a job's store and results. */
  public static JobOrder forReading(String name, String uid, Storage storage, String input) {
    return new JobOrder(
        name,
        uid,
        0,
        0,
        0,
        storage,
        input,
        List.of(),
        Map.of(),
        0,
        null,
        List.of(),
        0,
        null,
        List.of(),
        Map.of(),
        Checkpointing.AUTO,
        Submission.UNKNOWN);
  }

  /** One key of a Secret in the job's namespace. */
  public record SecretKeyRef(String name, String key) {}

  /**
   * Who saves the job's state.
   *
   * @param signal the name of the signal, without SIG, that tells a job to save itself
   */
  public record Checkpointing(Mode mode, String signal) {
    public static final Checkpointing AUTO = new Checkpointing(Mode.AUTO, "TERM");

    /** The values of {@code spec.checkpoint.mode}. */
    public enum Mode {
      /** The Solver's dialect takes checkpoints, if it can. */
      AUTO,
      /** The job's own program saves its state when it gets the signal. */
      SELF,
      /** The job is never checkpointed. */
      NONE
    }
  }

  /**
   * What was fixed when the job was submitted.
   *
   * @param createdAt the DynaJob's creation time, which orders jobs that share a name
   * @param inputList names the list of inputs that {@code submit} recorded; null if there is none
   * @param umask in octal; null if the job doesn't say
   * @param retry the value of {@code spec.retry}
   * @param namespaceUid tells this cluster from another that uses the same folder; null if unknown
   * @param runsOnce whether the job may not be started again once it has begun
   * @param followsOtherJobs whether it waited for other jobs, which may have written its inputs
   * @param include with {@code exclude}, what chooses the inputs whenever the launcher lists them
   */
  public record Submission(
      String namespace,
      Instant createdAt,
      @Nullable String inputList,
      @Nullable String umask,
      int retry,
      @Nullable String namespaceUid,
      boolean runsOnce,
      boolean followsOtherJobs,
      List<String> include,
      List<String> exclude) {
    public static final Submission UNKNOWN =
        new Submission("", Instant.EPOCH, null, null, 0, null, false, false, List.of(), List.of());

    public Submission {
      include = List.copyOf(Objects.requireNonNullElse(include, List.of()));
      exclude = List.copyOf(Objects.requireNonNullElse(exclude, List.of()));
    }

    /**
     * Returns a command that starts a launcher with this umask, which Java can't set by itself. The
     * files that the launcher writes for the solver then get the same mode as the solver's own.
     */
    public List<String> underUmask(String launcher) {
      if (umask == null) {
        return List.of(launcher);
      }
      String sparingTheOwner = "%03o".formatted(Integer.parseInt(umask, 8) & 077);
      return List.of("/bin/sh", "-c", "umask \"$1\" && exec \"$0\"", launcher, sparingTheOwner);
    }
  }

  /**
   * Another job of the same folder, from whose last dump this one starts.
   *
   * @param uid null once that job has been deleted, which matters only until this one has a
   *     checkpoint of its own
   * @param deck the restart deck, relative to the job's folder; null for none
   */
  public record RestartFrom(String jobName, @Nullable String uid, @Nullable String deck) {}

  /**
   * Where the job's inputs, checkpoints and results are. Exactly one of the two is set.
   *
   * @param path a folder that every host sees under this name
   */
  public record Storage(@Nullable String path, @Nullable S3 s3) {}

  /**
   * A job's folder in an object store.
   *
   * @param url such as {@code s3://bucket/prefix}
   * @param endpoint null for Amazon's own
   * @param secretName a Secret in the job's namespace. Its {@link #CREDENTIALS} reach the launcher
   *     as environment variables of the same names.
   */
  public record S3(String url, @Nullable String endpoint, String region, String secretName) {
    public static final List<String> CREDENTIALS =
        List.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY");
  }
}
