package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.CommandSpec;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.common.Sha256;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobFolderLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Puts each batch job's script in its spec, or in a file of its folder if it can't be there. */
public final class ScriptAttacher {
  private final IdentityHashMap<SubmittedScript, JobDraft> inFiles = new IdentityHashMap<>();

  public ScriptAttacher(List<JobDraft> drafts) {
    var fields = new IdentityHashMap<SubmittedScript, ObjectNode>();
    for (JobDraft draft : drafts) {
      SubmittedScript script = draft.script();
      if (script != null) {
        ObjectNode field =
            fields.computeIfAbsent(script, any -> fieldOf(draft, script, drafts.size()));
        draft.specTree().withObjectProperty("command").setAll(field);
      }
    }
  }

  public boolean needsFiles() {
    return !inFiles.isEmpty();
  }

  /** Writes the files that the specs name. */
  public void save() {
    inFiles.forEach(
        (script, draft) -> {
          Path folder = Objects.requireNonNull(draft.folder());
          try {
            DynaJobSpec spec = draft.spec();
            Path name =
                Path.of(
                    Objects.requireNonNull(Objects.requireNonNull(spec.command()).scriptFile())
                        .path());
            JobStorageFactory.saveScript(
                folder, name, script.content().bytes(), spec.runAs().user());
          } catch (IOException e) {
            throw CommandException.refused(
                "The script can't be kept in %s. %s. Submit it from a folder of your own."
                    .formatted(folder, FileSystemUtil.describe(e)),
                e);
          }
        });
  }

  private ObjectNode fieldOf(JobDraft draft, SubmittedScript script, int jobs) {
    Optional<String> text = script.textFor(jobs);
    if (text.isPresent()) {
      return ApiJson.object().put("script", text.get());
    }
    inFiles.put(script, draft);
    String sha256 = HexFormat.of().formatHex(Sha256.of(script.content().bytes()));
    Path name = JobFolderLayout.scriptName(sha256, draft.spec().runAs().user());
    return ApiJson.object()
        .set("scriptFile", ApiJson.toTree(new CommandSpec.ScriptFile(name.toString(), sha256)));
  }
}
