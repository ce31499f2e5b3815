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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A batch job: a program with its streams and files. It names files and holds none of them. */
@ValidationRule(
    value = "[has(self.program), has(self.script), has(self.scriptFile)].exists_one(x, x)",
    message = "give one of program, script and scriptFile")
@JsonIgnoreProperties(ignoreUnknown = true)
public record CommandSpec(
    @Nullable
        @Size(min = 1, max = 1024)
        @JsonPropertyDescription(
            "The program, absolute or relative to the working directory. It gets the job's args.")
        String program,
    @Nullable
        @Size(min = 1, max = 32_768)
        @JsonPropertyDescription("The text of a script, run by its #! line or else by bash.")
        String script,
    @Nullable
        @JsonPropertyDescription(
            "A script in a file, which may be long and hold any bytes. It is run as script is.")
        ScriptFile scriptFile,
    @Nullable
        @Pattern(SchemaPatterns.ABSOLUTE_PATH)
        @Size(max = 1024)
        @JsonPropertyDescription(
            "A shell whose login files are read before the program starts, such as /bin/bash.")
        String loginShell,
    @Nullable
        @Pattern(SchemaPatterns.ABSOLUTE_PATH)
        @Size(max = 1024)
        @JsonPropertyDescription("Where it runs. An empty folder on local scratch if left out.")
        String workingDirectory,
    @Nullable
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("One run is ended after this time, with the exit code 124.")
        Integer timeLimitSeconds,
    @Nullable
        @Size(min = 1, max = 1024)
        @JsonPropertyDescription("The file that it reads, relative to the job's folder.")
        String stdin,
    @Nullable @JsonPropertyDescription("Where its output goes. The job's log if left out.")
        Stream stdout,
    @Nullable
        @JsonPropertyDescription(
            "Where its errors go, which may be stdout's file. The job's log if left out.")
        Stream stderr,
    @Default("[]")
        @Size(max = 256)
        @JsonPropertyDescription("Copied from the job's folder to the working directory first.")
        List<Transfer> stageIn,
    @Default("[]")
        @Size(max = 256)
        @JsonPropertyDescription(
            "Copied from the working directory to the job's folder when the program has ended.")
        List<Transfer> stageOut,
    @Nullable
        @Size(min = 1, max = 1024)
        @JsonPropertyDescription(
            "A credential's file, relative to the job's folder. X509_USER_PROXY names a private copy that follows it.")
        String proxy,
    @Nullable
        @JsonPropertyDescription(
            "The batch system whose variables and host file the program gets. LSF if left out.")
        BatchSystem batchSystem,
    @Nullable
        @Min(1)
        @Max(4096)
        @JsonPropertyDescription(
            "The cores of one task. The job's ranks count cores, so it has ranks divided by this many tasks. 1 if left out.")
        Integer cpusPerTask,
    @Nullable
        @Pattern(SchemaPatterns.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "The Secret in which submit has kept the submitter's environment. The job's env is set over it. Whoever names it must have made it, or be allowed to read it.")
        String environmentSecret,
    @Nullable
        @Size(max = 16)
        @ValidationRule(
            value =
                "self.all(name, name in ['as', 'core', 'cpu', 'data', 'fsize', 'memlock', 'nofile',"
                    + " 'nproc', 'rss', 'stack'] && self[name] >= -1)",
            message =
                "takes as, core, cpu, data, fsize, memlock, nofile, nproc, rss and stack, each -1"
                    + " or more")
        @JsonPropertyDescription(
            "Soft limits of each process, by prlimit's names and in its units, such as stack in bytes. -1 is no limit. A host's hard limit caps each.")
        Map<String, Long> resourceLimits) {

  /** The batch systems whose scripts are run. */
  public enum BatchSystem {
    @JsonProperty("LSF")
    LSF,
    @JsonProperty("Slurm")
    SLURM
  }

  /** A script that is kept in a file. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record ScriptFile(
      @Required @Size(min = 1, max = 1024) @JsonPropertyDescription("Relative to the job's folder.")
          String path,
      @Required
          @Pattern("^[0-9a-f]{64}$")
          @JsonPropertyDescription("Its checksum. A file that has changed is not run.")
          String sha256) {}

  /** The file that gets a standard stream when the program has ended. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Stream(
      @Required
          @Size(min = 1, max = 1024)
          @JsonPropertyDescription("Absolute, or relative to the job's folder.")
          String path,
      @Default("false") @JsonPropertyDescription("Adds to the file instead of replacing it.")
          boolean append) {}

  /** A file or folder to copy. Either path may be absolute. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Transfer(
      @Required @Size(min = 1, max = 1024) @JsonPropertyDescription("The original.") String from,
      @Required @Size(min = 1, max = 1024) @JsonPropertyDescription("The copy.") String to,
      @Default("false") @JsonPropertyDescription("Adds to the file instead of replacing it.")
          boolean append) {}
}
