package io.nightgrid.cli.submit.draft;

import static io.nightgrid.cli.command.CommandException.refused;
import static io.nightgrid.cli.submit.options.OptionValidator.matching;
import static io.nightgrid.cli.submit.options.OptionValidator.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.script.BatchScript;
import io.nightgrid.batch.script.BatchScriptReader;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.options.S3UploadOptions;
import io.nightgrid.cli.submit.options.SubmitRequest;
import io.nightgrid.kubectl.ApiJson;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Makes a draft of each input file, with no cluster. */
public record JobDrafter(SubmitRequest request, Consumer<String> warn) {
  public JobDraft single(Path typed) {
    Path file = SubmitPathResolver.readableInput(typed);
    JobDraft draft = draft(file, Path.of("").toAbsolutePath());
    applyS3Options(draft, "");
    return draft;
  }

  /** Each draft is named for what sets its file apart from the others. */
  public List<JobDraft> sweep(List<Path> files) {
    Path common = SubmitPathResolver.commonFolder(files);
    List<String> names = DefaultJobNamer.ofVariants(common, files);
    var drafts = new ArrayList<JobDraft>();
    for (int index = 0; index < files.size(); index++) {
      Path file = SubmitPathResolver.readableInput(files.get(index));
      JobDraft draft = draft(file, SubmitPathResolver.folderOf(file));
      Path folder = folderOr(SubmitPathResolver.workFolderOf(file));
      applyS3Options(draft, folder.startsWith(common) ? common.relativize(folder).toString() : "");
      drafts.add(
          new JobDraft(
              draft.manifest(), names.get(index), draft.folder(), draft.input(), draft.script()));
    }
    return drafts;
  }

  private JobDraft draft(Path file, Path scriptFolder) {
    try {
      if (BatchScriptReader.isScript(file)) {
        if (request.s3().url != null) {
          throw refused(file + " is an LSF script, which runs in a shared folder. Leave --s3 out.");
        }
        Path folder = folderOr(scriptFolder);
        BatchScript script = BatchScriptReader.read(file, context(folder));
        script.notes().forEach(warn);
        ObjectNode job = script.job().manifest();
        job.withObject("/spec/command")
            .put("script", new String(script.content().bytes(), StandardCharsets.UTF_8));
        return new JobDraft(job, DefaultJobNamer.ofScript(job), folder, null, file);
      }
    } catch (BatchScriptException e) {
      throw refused(e);
    }
    Path folder = folderOr(SubmitPathResolver.workFolderOf(file));
    if (folder.toString().chars().anyMatch(c -> c < ' ')) {
      throw refused("The path " + folder + " has a control character. Rename the folder.");
    }
    var draft = new JobDraft(JobDraft.blank(), DefaultJobNamer.ofInput(file), folder, file);
    var storage = new DynaJobSpec.Storage(folder.toString(), null);
    draft.specTree().set("storage", ApiJson.toTree(storage));
    draft.specTree().put("input", SubmitPathResolver.inputName(folder, file));
    return draft;
  }

  /** A script's span and memory are shared out among its slots, so it must know their number. */
  private SubmitContext context(Path folder) {
    Integer ranks = request.job().ranks;
    if (ranks != null) {
      within("--ranks", ranks, JobQuantities.MAX_RANKS);
    }
    return new SubmitContext(
        folder,
        System.getProperty("user.name"),
        ZonedDateTime.now(ZoneId.systemDefault()),
        ranks,
        GridSiteConfig.fromEnvironment(System.getenv()));
  }

  private Path folderOr(Path usual) {
    Path given = request.inputs().folder;
    return given == null ? usual : SubmitPathResolver.absolute(given);
  }

  /** Moves the job's folder to the object store, if there is one, below its URL. */
  private void applyS3Options(JobDraft draft, String below) {
    S3UploadOptions options = request.s3();
    if (options.url == null || options.secret == null) {
      return;
    }
    String url =
        matching(
            "--s3",
            options.url.replaceFirst("/+$", "") + (below.isEmpty() ? "" : "/" + below),
            "s3://[a-z0-9][-.a-z0-9]{1,61}[a-z0-9](/[^\\x00-\\x1f]*)?",
            "a bucket and a folder, such as s3://crash/front-offset");
    ObjectNode s3 = draft.specTree().putObject("storage").putObject("s3").put("url", url);
    if (options.endpoint != null) {
      String wanted = "a server, such as https://s3.example.com";
      s3.put(
          "endpoint", matching("--s3-endpoint", options.endpoint, "https?://[^\\s/@]+/?", wanted));
    }
    if (options.region != null) {
      s3.put("region", matching("--s3-region", options.region, "[-\\w]+", "one like eu-west-1"));
    }
    s3.put("secretName", JobNameSanitizer.fromArgument(options.secret));
  }
}
