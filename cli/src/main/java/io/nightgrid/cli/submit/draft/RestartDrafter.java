package io.nightgrid.cli.submit.draft;

import static io.nightgrid.cli.submit.draft.SubmitPathResolver.inside;
import static io.nightgrid.cli.submit.draft.SubmitPathResolver.readableFile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.RestartFrom;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.options.SubmitRequest;
import io.nightgrid.kubectl.ApiJson;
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
          "include",
          "exclude",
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
    if (!source.solverName().isEmpty()) {
      spec.put("solverName", source.solverName());
    }
    // The trees are copied, so that fields which this release doesn't know are inherited too.
    JsonNode original = source.json().path("spec");
    INHERITED.stream()
        .filter(original::has)
        .forEach(field -> spec.set(field, original.get(field).deepCopy()));
    return finish(manifest, localFolder(source));
  }

  /** With no cluster to ask, the command line has to say what the other job had. */
  public JobDraft offline(JobDraft ofInput) {
    return finish(ofInput.manifest(), ofInput.folder());
  }

  private JobDraft finish(ObjectNode manifest, @Nullable Path folder) {
    Path deck = request.inputs().restartDeck;
    String deckName = deck == null || folder == null ? null : inside(folder, readableFile(deck));
    var restart = new RestartFrom(from, deckName);
    manifest.withObjectProperty("spec").set("restartFrom", ApiJson.toTree(restart));
    return new JobDraft(manifest, JobNameSanitizer.sanitize(from + "-restart"), folder, null);
  }

  /** Returns the job's folder on this machine, which for an S3 job is what gets uploaded. */
  private @Nullable Path localFolder(DynaJobView source) {
    Path deck = request.inputs().restartDeck;
    String shared = source.spec().storage().path();
    if (shared != null) {
      Path folder = Path.of(shared);
      return deck != null || Files.isExecutable(folder) ? folder : null;
    }
    if (deck == null) {
      return null;
    }
    Path given = request.inputs().folder;
    if (given != null) {
      return SubmitPathResolver.absolute(given);
    }
    // A deck in the home folder must not take all of that to the bucket.
    Path beside = SubmitPathResolver.folderOf(readableFile(deck));
    String input = source.input();
    if (!Files.isRegularFile(beside.resolve(input))) {
      throw CommandException.refused(
          ("All of %s would be uploaded, but it lacks %s, the input of job %s. Put the restart deck"
                  + " in that job's folder, or name the folder to upload with --folder.")
              .formatted(beside, input, from));
    }
    return beside;
  }

  private void checkAgainst(DynaJobView source) {
    int ranks = source.spec().ranks();
    if (request.job().ranks != null && request.job().ranks != ranks) {
      throw CommandException.refused(
          "Job %s has %d ranks, and so has its dump. Leave --ranks out.".formatted(from, ranks));
    }
    String input = source.input();
    if (request.files().stream()
        .anyMatch(file -> !Path.of(file).toAbsolutePath().endsWith(input))) {
      throw CommandException.refused(
          "The input of job %s is %s. If %s is a restart deck, give it with --restart-deck."
              .formatted(from, input, request.files().get(0)));
    }
    if (request.s3().url != null) {
      throw CommandException.refused(
          "A restart shares the folder of job %s. Leave --s3 out.".formatted(from));
    }
  }
}
