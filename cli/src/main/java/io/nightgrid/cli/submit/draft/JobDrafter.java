package io.nightgrid.cli.submit.draft;

import static io.nightgrid.cli.command.CommandException.refused;
import static io.nightgrid.cli.submit.options.OptionValidator.matching;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.batch.model.JobArray;
import io.nightgrid.batch.script.BatchScriptReader;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.options.JobInputOptions;
import io.nightgrid.cli.submit.options.OptionValidator;
import io.nightgrid.cli.submit.options.S3UploadOptions;
import io.nightgrid.cli.submit.options.SubmitRequest;
import io.nightgrid.kubectl.ApiJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the drafts of a submission's jobs, with no cluster. */
public record JobDrafter(SubmitRequest request, Consumer<String> note) {
  /** The variable in which a solver finds its index. A script has its batch system's. */
  private static final String ARRAY_INDEX = "ARRAY_INDEX";

  /**
   * Drafts the jobs of INPUT or of --each.
   *
   * @param givenName the job's or the sweep's; null for the default
   */
  public DraftedJobs draft(@Nullable String givenName) {
    JobInputOptions options = request.inputs();
    if (!options.each.isEmpty()) {
      List<Path> files = SweepGlobExpander.expand(options.each);
      String usual = DefaultJobNamer.ofFolder(SubmitPathResolver.commonFolder(files));
      return sweep(givenName == null ? usual : givenName, ofEach(files), null);
    }
    JobDraft draft = single(Path.of(request.files().get(0)));
    String name = givenName == null ? draft.name() : givenName;
    JobArray array = arrayOf(draft);
    if (array != null) {
      return sweep(
          name, elements(draft, JobNameSanitizer.sanitize(name), array), array.maxRunning());
    }
    if (!options.vary.isEmpty()) {
      return sweep(name, variants(draft, SweepValueExpander.expand(options.vary)), null);
    }
    if (options.maxRunning != null) {
      throw CommandException.usage("--max-running limits a sweep. Add --each, --vary or --array.");
    }
    return new DraftedJobs(name, List.of(draft), false, null);
  }

  public JobDraft single(Path typed) {
    boolean comesLater =
        !request.start().after.isEmpty() && request.s3().url == null && Files.notExists(typed);
    if (comesLater) {
      Path file = typed.toAbsolutePath().normalize();
      return ofDeck(file, folderOr(SubmitPathResolver.folderForMissing(file)));
    }
    JobDraft draft = ofFile(SubmitPathResolver.readableInput(typed), Path.of("").toAbsolutePath());
    applyS3Options(draft, "");
    return draft;
  }

  private DraftedJobs sweep(String name, List<JobDraft> drafts, @Nullable Integer ownLimit) {
    Integer given = request.inputs().maxRunning;
    return new DraftedJobs(
        JobNameSanitizer.sanitize(name), drafts, true, given != null ? given : ownLimit);
  }

  /** Each draft is named for what sets its file apart from the others. */
  private List<JobDraft> ofEach(List<Path> files) {
    Path common = SubmitPathResolver.commonFolder(files);
    List<String> names = DefaultJobNamer.ofVariants(common, files);
    var drafts = new ArrayList<JobDraft>();
    for (int index = 0; index < files.size(); index++) {
      Path file = SubmitPathResolver.readableInput(files.get(index));
      JobDraft draft = ofFile(file, SubmitPathResolver.folderOf(file));
      if (arrayOf(draft) != null) {
        throw refused(
            file + " is an array, which is a sweep of its own. Submit it without --each.");
      }
      Path folder = folderOr(SubmitPathResolver.workFolderOf(file));
      applyS3Options(draft, folder.startsWith(common) ? common.relativize(folder).toString() : "");
      drafts.add(draft.variant(names.get(index), Map.of()));
    }
    return drafts;
  }

  private @Nullable JobArray arrayOf(JobDraft draft) {
    String given = request.inputs().array;
    if (given != null) {
      return OptionValidator.array(given);
    }
    SubmittedScript script = draft.script();
    JobArray own = script == null ? null : script.job().array();
    if (own != null && !request.inputs().vary.isEmpty()) {
      throw refused("The script is an array, which is a sweep of its own. Leave --vary out.");
    }
    return own;
  }

  private List<JobDraft> elements(JobDraft draft, String name, JobArray array) {
    SubmittedScript script = draft.script();
    if (script != null) {
      Path folder = Objects.requireNonNull(draft.folder());
      return new ScriptDrafter(request, note).elements(script, folder, name, array);
    }
    return variants(
        draft,
        array.indices().stream().map(index -> Map.of(ARRAY_INDEX, index.toString())).toList());
  }

  private static List<JobDraft> variants(JobDraft draft, List<Map<String, String>> values) {
    List<String> names = DefaultJobNamer.ofValues(values);
    return IntStream.range(0, values.size())
        .mapToObj(index -> draft.variant(names.get(index), values.get(index)))
        .toList();
  }

  private JobDraft ofFile(Path file, Path scriptFolder) {
    if (!BatchScriptReader.isScript(file)) {
      return ofDeck(file, folderOr(SubmitPathResolver.workFolderOf(file)));
    }
    var scripts = new ScriptDrafter(request, note);
    Path folder = folderOr(scriptFolder);
    return scripts.single(scripts.read(file, folder), folder);
  }

  private static JobDraft ofDeck(Path file, Path folder) {
    if (folder.toString().chars().anyMatch(c -> c < ' ')) {
      throw refused("The path " + folder + " has a control character. Rename the folder.");
    }
    var draft = new JobDraft(JobDraft.blank(), DefaultJobNamer.ofInput(file), folder, file);
    var storage = new DynaJobSpec.Storage(folder.toString(), null);
    draft.specTree().set("storage", ApiJson.toTree(storage));
    draft.specTree().put("input", SubmitPathResolver.inputName(folder, file));
    return draft;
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
