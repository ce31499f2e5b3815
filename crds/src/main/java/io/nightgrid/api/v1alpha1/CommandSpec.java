package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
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

/** A batch job: a program with its streams and files. It names files and holds none of them. */
@ValidationRule(
    value = "has(self.program) != has(self.script)",
    message = "give one of program and script")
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
        String proxy) {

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
