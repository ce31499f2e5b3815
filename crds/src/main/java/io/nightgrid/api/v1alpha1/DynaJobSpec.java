package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What to compute, and as whom. What defines the computation can't be changed. */
@ValidationRule(
    value =
        "has(self.solverName) ? has(oldSelf.solverName) && self.solverName == oldSelf.solverName"
            + " : !has(oldSelf.solverName)",
    message = DynaJobSpec.FIXED,
    fieldPath = ".solverName")
@ValidationRule(
    value = "self.storage == oldSelf.storage",
    message = DynaJobSpec.FIXED,
    fieldPath = ".storage")
@ValidationRule(
    value =
        "has(self.input) ? has(oldSelf.input) && self.input == oldSelf.input"
            + " : !has(oldSelf.input)",
    message = DynaJobSpec.FIXED,
    fieldPath = ".input")
@ValidationRule(
    value = "self.runAs == oldSelf.runAs",
    message = DynaJobSpec.FIXED,
    fieldPath = ".runAs")
@ValidationRule(
    value = "self.ranks == oldSelf.ranks",
    message = DynaJobSpec.FIXED,
    fieldPath = ".ranks")
@ValidationRule(
    value = "self.args == oldSelf.args",
    message = DynaJobSpec.FIXED,
    fieldPath = ".args")
@ValidationRule(
    value =
        "has(self.command) ? has(oldSelf.command) && self.command == oldSelf.command"
            + " : !has(oldSelf.command)",
    message = DynaJobSpec.FIXED,
    fieldPath = ".command")
@ValidationRule(
    value =
        "has(self.restartFrom)"
            + " ? has(oldSelf.restartFrom) && self.restartFrom == oldSelf.restartFrom"
            + " : !has(oldSelf.restartFrom)",
    message = DynaJobSpec.FIXED,
    fieldPath = ".restartFrom")
@ValidationRule(
    value =
        "has(self.submitter) ? has(oldSelf.submitter) && self.submitter == oldSelf.submitter"
            + " : !has(oldSelf.submitter)",
    message = "can't be changed, since it records who made the job; submit a new job",
    fieldPath = ".submitter")
@ValidationRule(
    value = "self.retry <= oldSelf.retry || !(self.stop || self.cancel)",
    message = "can't be raised while stop or cancel is true; clear them in the same change",
    fieldPath = ".retry")
// A pod gets all of this in one variable, which Linux limits to 128 KiB.
@ValidationRule(
    value =
        "self.args.map(a, size(a)).sum() + self.env.map(e, size(e.name) + size(e.value)).sum()"
            + " + (has(self.postRun) ? self.postRun.map(a, size(a)).sum() : 0)"
            + " + (has(self.command) && has(self.command.script) ? size(self.command.script) : 0)"
            + " + (has(self.command) ? self.command.stageIn.map(t, size(t.from) + size(t.to)).sum()"
            + " + self.command.stageOut.map(t, size(t.from) + size(t.to)).sum() : 0) <= 49152",
    message =
        "args, env, postRun, the script and the names of staged files may have 49152 characters"
            + " in all; move the rest into a file")
@JsonIgnoreProperties(ignoreUnknown = true)
public record DynaJobSpec(
    @Nullable
        @Pattern(SchemaPatterns.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription("The Solver to run. The default one if left out.")
        String solverName,
    @Required
        @JsonPropertyDescription("Where the inputs are, and where checkpoints and results go.")
        Storage storage,
    @Nullable
        @Size(min = 1, max = 1024)
        @ValidationRule(
            value = "!self.startsWith('/') && !('/' + self + '/').contains('/../')",
            message = "must be a path inside the job's folder, such as main.k")
        @JsonPropertyDescription(
            "The main input file, or the folder of a case, relative to the job's folder. Only a Command may do without.")
        String input,
    @Nullable
        @Pattern("^[0-9a-f]{64}$")
        @JsonPropertyDescription(
            "The checksum of the list of input files that submit has recorded in the job's folder. The commands resume and retry renew it.")
        String inputList,
    @Nullable
        @Size(max = 1024)
        @JsonPropertyDescription(
            "Files and folders that the hosts get although they are hidden, results or in a home folder, relative to the job's folder. It is read whenever the inputs are listed.")
        List<String> include,
    @Nullable
        @Size(max = 1024)
        @JsonPropertyDescription(
            "Patterns for the files and folders that the hosts don't get, such as d3plot*. It is read whenever the inputs are listed.")
        List<String> exclude,
    @Nullable
        @Pattern("^0?[0-7]{3}$")
        @JsonPropertyDescription("The umask of the job's processes, in octal.")
        String umask,
    @Required
        @JsonPropertyDescription(
            "The ids that the job runs as. They must be the submitter's own, unless that is a service, and its namespace must be granted them.")
        RunAs runAs,
    @Default("12")
        @Min(1)
        @Max(4096)
        @JsonPropertyDescription(
            "The number of MPI ranks. The job starts with all of them or not at all.")
        int ranks,
    @Default("[]")
        @Size(max = 128)
        @JsonPropertyDescription(
            "Further arguments for the solver, one to an item. No shell reads them.")
        List<String> args,
    @Default("[]")
        @Size(max = 128)
        @JsonPropertyDescription("Environment variables, set over the Solver's.")
        List<EnvVar> env,
    @Nullable
        @Size(max = 16)
        @JsonPropertyDescription(
            "Environment variables from Secrets, set over env. Whoever names a Secret must be allowed to read it.")
        List<SecretEnvVar> secretEnv,
    @Nullable
        @Pattern(SchemaPatterns.LABEL_VALUE)
        @Size(max = 253)
        @JsonPropertyDescription("The JobQueue. If left out, one is chosen by cpuTime and runTime.")
        String queueName,
    @Nullable
        @Pattern(SchemaPatterns.DURATION)
        @Size(min = 2, max = 24)
        @ValidationRule(value = "duration(self) >= duration('1s')", message = "must be at least 1s")
        @JsonPropertyDescription(
            "How long the job is expected to run, such as 11h. It is no limit. A job that can't checkpoint needs it to use desktops or reserved hosts.")
        String runTime,
    @Nullable
        @Pattern(SchemaPatterns.DURATION)
        @Size(min = 2, max = 24)
        @JsonPropertyDescription(
            "The CPU time expected over all ranks, for the choice of a queue. If left out, runTime by ranks.")
        String cpuTime,
    @Nullable @JsonPropertyDescription("What each of its hosts must have.") Requirements requires,
    @Default("{}") @JsonPropertyDescription("Where the job may run.") Placement placement,
    @Default("{}") @JsonPropertyDescription("How the job's work is saved.")
        Checkpointing checkpoint,
    @Default("false")
        @JsonPropertyDescription("When true, the job checkpoints, leaves its hosts and waits.")
        boolean suspend,
    @Default("false")
        @JsonPropertyDescription(
            "When true, the job takes a last checkpoint, keeps its results and ends as Stopped.")
        boolean stop,
    @Default("false")
        @JsonPropertyDescription(
            "When true, the job ends at once as Cancelled. What it has already saved is kept.")
        boolean cancel,
    @Default("0")
        @Min(0)
        @Max(1_000_000)
        @JsonPropertyDescription(
            "Raise it to queue a job that has failed, stopped or been cancelled again, from its last checkpoint.")
        int retry,
    @Default("false")
        @JsonPropertyDescription(
            "When true, the job waits ahead of all others. Only an administrator may set it.")
        boolean top,
    @Nullable
        @Size(max = 64)
        @JsonPropertyDescription(
            "The jobs and sweeps that must all have ended before this job starts. Remove an item to stop waiting for it.")
        List<Dependency> after,
    @Nullable
        @Pattern(SchemaPatterns.INSTANT)
        @Size(max = 40)
        @ValidationRule(
            value = "timestamp(self) > timestamp('2000-01-01T00:00:00Z')",
            message = "must be a date and time such as 2027-01-09T18:00:00-05:00")
        @JsonPropertyDescription(
            "The job doesn't start before this time, such as 2027-01-09T18:00:00-05:00.")
        String startAfter,
    @Nullable
        @JsonPropertyDescription(
            "When false, the job is never run twice: it fails if it is interrupted once it has begun. True if left out.")
        Boolean rerunnable,
    @Nullable @JsonPropertyDescription("Start from the last dump of another job.")
        RestartFrom restartFrom,
    @Nullable
        @Size(min = 1, max = 128)
        @JsonPropertyDescription(
            "A program and its arguments, run once on the results as the job's user. No shell reads them.")
        List<String> postRun,
    @Nullable
        @Min(-1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
            "The resource is deleted this long after the job has ended; its files stay. It is kept if this is left out or -1. The command submit sets 30 days.")
        Integer ttlSecondsAfterFinished,
    @Nullable @JsonPropertyDescription("The set of jobs that this one belongs to.") Sweep sweep,
    @Nullable
        @JsonPropertyDescription(
            "A batch job's program, streams and files. Its Solver is a shell, of the Command dialect, with no MPI.")
        CommandSpec command,
    @Nullable
        @Size(min = 1, max = 1024)
        @JsonPropertyDescription(
            "The Kubernetes user who made the job. The API server takes no other name. A service that acts for others must give it, and submit always does. Without it, the job was made by the person whom it runs as, or by a cluster administrator.")
        String submitter) {

  static final String FIXED = "can't be changed, since checkpoints depend on it; submit a new job";

  /** A job's folder. */
  @ValidationRule(value = "has(self.path) != has(self.s3)", message = "give one of path and s3")
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Storage(
      @Nullable
          @Pattern(SchemaPatterns.ABSOLUTE_PATH)
          @Size(max = 1024)
          @JsonPropertyDescription("A folder that every host sees under this absolute path.")
          String path,
      @Nullable
          @JsonPropertyDescription(
              "A folder in an object store, for hosts with no shared file system.")
          S3Storage s3) {}

  /** A Unix user and group. Root is never allowed. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record RunAs(
      @Required
          @Min(1)
          @Max(Integer.MAX_VALUE)
          @JsonPropertyDescription("The user id, as id -u prints it.")
          long user,
      @Required
          @Min(1)
          @Max(Integer.MAX_VALUE)
          @JsonPropertyDescription("The group id, as id -g prints it.")
          long group,
      @Nullable
          @Size(max = 256)
          @JsonPropertyDescription(
              "The user's further groups, as id -G prints them. The job gets those that its namespace is granted, and runs without the others.")
          List<Long> supplementalGroups) {}

  /** Limits on where a job runs. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Placement(
      @Default("Any")
          @JsonPropertyDescription(
              "Any takes dedicated hosts where they have room, and desktops otherwise.")
          Hosts hosts,
      @Nullable
          @Min(1)
          @Max(4096)
          @JsonPropertyDescription(
              "The ranks on each host; the last may hold fewer. As many as fit if left out.")
          Integer ranksPerHost) {}

  /** The kinds of host that a job takes. */
  public enum Hosts {
    @JsonProperty("Any")
    ANY,
    @JsonProperty("Dedicated")
    DEDICATED,
    @JsonProperty("Desktops")
    DESKTOPS
  }

  /** Running restarts. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Checkpointing(
      @Default("20m")
          @Pattern(SchemaPatterns.DURATION)
          @Size(min = 2, max = 24)
          @ValidationRule(
              value = "duration(self) >= duration('1s')",
              message = "must be at least 1s")
          @JsonPropertyDescription(
              "The time between checkpoints, and so the most work that can be lost.")
          String every,
      @Default("Auto")
          @JsonPropertyDescription(
              "With Auto, the Solver's dialect takes checkpoints if it can. With Self, the job's own script or command saves its state when it gets the signal, and is run again. With None, the job is scheduled as one that can't checkpoint.")
          CheckpointMode mode,
      @Default("TERM")
          @Pattern(SchemaPatterns.SIGNAL)
          @JsonPropertyDescription(
              "The signal that tells a job of mode Self to save its state and exit.")
          String signal) {}

  /** Who saves a job's state. */
  public enum CheckpointMode {
    @JsonProperty("Auto")
    AUTO,
    @JsonProperty("Self")
    SELF,
    @JsonProperty("None")
    NONE
  }
}
