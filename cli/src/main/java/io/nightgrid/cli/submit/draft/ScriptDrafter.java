package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.model.JobArray;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.model.OutputPathResolver;
import io.nightgrid.batch.model.PathPattern;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.script.BatchScript;
import io.nightgrid.batch.script.BatchScriptReader;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.job.LocalTimeFormatter;
import io.nightgrid.cli.submit.options.OptionValidator;
import io.nightgrid.cli.submit.options.SubmitRequest;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Makes the draft of a batch script, or one for each element of its array. */
record ScriptDrafter(SubmitRequest request, Consumer<String> note) {
  SubmittedScript read(Path file, Path folder) {
    if (request.s3().url != null) {
      throw CommandException.refused(
          file + " is a batch script, which runs in a shared folder. Leave --s3 out.");
    }
    // A script's span and memory are shared out among its slots, so it must know their number.
    Integer ranks = request.job().ranks;
    if (ranks != null) {
      OptionValidator.within("--ranks", ranks, JobQuantities.MAX_RANKS);
    }
    try {
      var context =
          new SubmitContext(
              folder,
              System.getProperty("user.name"),
              ZonedDateTime.now(LocalTimeFormatter.localClock()),
              ranks,
              GridSiteConfig.fromEnvironment(System.getenv()));
      BatchScript script = BatchScriptReader.read(file, context);
      script.notes().forEach(note);
      return new SubmittedScript(file, script.job(), script.content());
    } catch (BatchScriptException e) {
      throw CommandException.refused(e);
    }
  }

  JobDraft single(SubmittedScript script, Path folder) {
    String name = JobNameSanitizer.sanitize(script.job().name());
    return draft(script.job().manifest(), script.job().manifest(), name, script, folder);
  }

  List<JobDraft> elements(SubmittedScript script, Path folder, String arrayName, JobArray array) {
    return array.indices().stream()
        .map(
            index ->
                draft(
                    script.job().manifest(arrayName, array, index),
                    script.job().manifest(PathPattern.ARRAY_ID, array, index),
                    index.toString(),
                    script,
                    folder))
        .toList();
  }

  /** {@code unnamed} is the same job before its array's name is filled in. */
  private static JobDraft draft(
      ObjectNode manifest, ObjectNode unnamed, String name, SubmittedScript script, Path folder) {
    try {
      OutputPathResolver.resolve(manifest);
    } catch (BatchScriptException e) {
      throw CommandException.refused(e);
    }
    OutputPathResolver.nameFilesInFolders(unnamed);
    return new JobDraft(
        manifest, name, folder, null, script, Map.of(), OutputPathResolver.streamFiles(unnamed));
  }
}
