package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.options.SubmitRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drafts a job that starts from another's last dump. */
public record RestartDrafter(SubmitRequest request, String from) {
  private static final List<String> INHERITED =
      List.of(
          "storage",
          "input",
          "inputList",
          "runAs",
          "ranks",
          "args",
          "env",
          "secretEnv",
          "queueName",
          "requires",
          "placement",
          "checkpoint");

  /** Takes over the other job's folder, input and settings. */
  public JobDraft inheritFrom(DynaJobView source) {
    checkAgainst(source);
    ObjectNode manifest = JobDraft.blank();
    ObjectNode spec = manifest.withObjectProperty("spec");
    for (JsonNode holder : List.of(source.spec(), source.status())) {
      if (holder.has("solverName")) {
        spec.set("solverName", holder.get("solverName"));
      }
    }
    INHERITED.stream()
        .filter(source.spec()::has)
        .forEach(field -> spec.set(field, source.spec().get(field).deepCopy()));
    return finish(manifest, localFolder(source));
  }

  /** With no cluster to ask, the command line has to say what the other job had. */
  public JobDraft offline(JobDraft ofInput) {
    return finish(ofInput.manifest(), ofInput.folder());
  }

  private JobDraft finish(ObjectNode manifest, @Nullable Path folder) {
    ObjectNode restart = manifest.withObject("/spec/restartFrom").put("jobName", from);
    Path deck = request.inputs().restartDeck;
    if (deck != null && folder != null) {
      restart.put("deck", JobPathResolver.inside(folder, JobPathResolver.readableFile(deck)));
    }
    return new JobDraft(manifest, JobNameSanitizer.sanitize(from + "-restart"), folder, null);
  }

  /** Returns the job's folder on this machine, which for an S3 job is what gets uploaded. */
  private @Nullable Path localFolder(DynaJobView source) {
    Path deck = request.inputs().restartDeck;
    JsonNode shared = source.spec().at("/storage/path");
    if (shared.isTextual()) {
      Path folder = Path.of(shared.asText());
      return deck != null || Files.isExecutable(folder) ? folder : null;
    }
    if (deck == null) {
      return null;
    }
    Path given = request.inputs().folder;
    if (given != null) {
      return JobPathResolver.absolute(given);
    }
    // A deck in the home folder must not take all of that to the bucket.
    Path beside = JobPathResolver.folderOf(JobPathResolver.readableFile(deck));
    String input = source.spec().path("input").asText();
    if (!Files.isRegularFile(beside.resolve(input))) {
      throw refuse(
          ("All of %s would be uploaded, but it lacks %s, the input of job %s. Put the restart deck"
                  + " in that job's folder, or name the folder to upload with --folder.")
              .formatted(beside, input, from));
    }
    return beside;
  }

  private void checkAgainst(DynaJobView source) {
    int ranks = source.spec().path("ranks").asInt();
    if (request.job().ranks != null && request.job().ranks != ranks) {
      throw refuse(
          "Job %s has %d ranks, and so has its dump. Leave --ranks out.".formatted(from, ranks));
    }
    String input = source.spec().path("input").asText();
    if (request.files().stream()
        .anyMatch(file -> !Path.of(file).toAbsolutePath().endsWith(input))) {
      throw refuse(
          "The input of job %s is %s. If %s is a restart deck, give it with --restart-deck."
              .formatted(from, input, request.files().get(0)));
    }
    if (request.s3().url != null) {
      throw refuse("A restart shares the folder of job %s. Leave --s3 out.".formatted(from));
    }
  }

  private static CommandException refuse(String message) {
    return new CommandException(ExitCode.REFUSED, message);
  }
}
