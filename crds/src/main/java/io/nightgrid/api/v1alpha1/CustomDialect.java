package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dialect that a site declares. Its steps are shell text, which runs as the job's user. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record CustomDialect(
    @Default("[]")
        @Size(max = 64)
        @JsonPropertyDescription(
            "The executable's arguments, before the job's own. In each, {input} stands for the input's name, {stem} for that name without its extension, and {ranks} for the number of ranks.")
        List<String> args,
    @Nullable
        @Size(max = 8192)
        @JsonPropertyDescription(
            "Shell text that runs once, on the first host, before the solver first starts.")
        String before,
    @Nullable
        @Size(max = 8192)
        @JsonPropertyDescription(
            "Shell text that runs once on the outputs of all hosts, when the solver has finished.")
        String after,
    @Nullable
        @Size(max = 4096)
        @JsonPropertyDescription(
            "Shell text that returns 0 if the solver has reached its end. If left out, the solver has finished when every rank returns 0 without having been asked for a checkpoint.")
        String finished,
    @Nullable
        @Size(max = 4096)
        @JsonPropertyDescription(
            "Shell text that prints how far the running solver has come, in percent.")
        String progress,
    @Nullable
        @Size(max = 512)
        @JsonPropertyDescription(
            "A regular expression for the paths that belong to one rank. Its first group is the rank's number. Other files stay with the first rank of the host that wrote them.")
        String rankFiles,
    @Default("[]")
        @Size(max = 32)
        @JsonPropertyDescription(
            "Absolute paths of files that belong to the solver's build. A job resumes only where they and the executable are unchanged.")
        List<String> libraries,
    @Nullable
        @JsonPropertyDescription(
            "How checkpoints are taken. If left out, a job that is interrupted starts again.")
        Checkpoint checkpoint) {

  /** How the solver is asked for a checkpoint, and how it resumes from one. */
  @ValidationRule(
      value = "!(has(self.signal) && has(self.requestFile))",
      message = "give at most one of signal and requestFile")
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Checkpoint(
      @Required
          @Size(min = 1, max = 512)
          @JsonPropertyDescription(
              "A regular expression for the paths that make a checkpoint. If the solver keeps several, the first group is the step or time that tells them apart.")
          String files,
      @Nullable
          @Pattern(SchemaPatterns.SIGNAL)
          @JsonPropertyDescription(
              "The signal that asks every rank for a checkpoint. With neither this nor requestFile, the solver's own writes are the checkpoints.")
          String signal,
      @Nullable
          @Pattern("^[A-Za-z0-9_][-._A-Za-z0-9]*$")
          @Size(max = 255)
          @JsonPropertyDescription(
              "A file that asks for a checkpoint when it appears in the working directory.")
          String requestFile,
      @Default("[0]")
          @Size(max = 16)
          @JsonPropertyDescription(
              "The exit codes of a solver that has written its checkpoint and stopped on request.")
          List<Integer> stoppedExitCodes,
      @Nullable
          @Size(max = 4096)
          @JsonPropertyDescription(
              "Shell text that runs on every host before a resume. Its changes to input files are not published.")
          String beforeResume,
      @Default("[]")
          @Size(max = 64)
          @JsonPropertyDescription(
              "Arguments that follow args on a resume. Here {position} stands for the checkpoint's step or time.")
          List<String> resumeArgs) {}
}
