package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job before it has its final name.
 *
 * @param name what it is called if nothing else says so
 * @param folder its folder on this machine; null for a restart that reads nothing here
 * @param input the solver's main file on this machine; null for a script or a restart
 * @param script a batch job's script
 * @param values what sets it apart in a sweep over values, by the names of the variables
 * @param outputs the files of a script's streams, with %J for the job's name and %A for its array's
 */
public record JobDraft(
    ObjectNode manifest,
    String name,
    @Nullable Path folder,
    @Nullable Path input,
    @Nullable SubmittedScript script,
    Map<String, String> values,
    List<Path> outputs) {
  public JobDraft(ObjectNode manifest, String name, @Nullable Path folder, @Nullable Path input) {
    this(manifest, name, folder, input, null, Map.of(), List.of());
  }

  /** Returns a job of a sweep that has its own copy of this manifest. */
  JobDraft variant(String variantName, Map<String, String> variantValues) {
    return new JobDraft(
        manifest.deepCopy(), variantName, folder, input, script, variantValues, outputs);
  }

  /**
   * Says whether an earlier job may yet write this one's inputs, so they are listed at its start.
   */
  public boolean takesInputsAtStart() {
    return input != null && specTree().has("after") && !isInS3();
  }

  /** Returns a manifest with its fields in the order in which people write them. */
  public static ObjectNode blank() {
    ObjectNode job = ApiJson.object().put("apiVersion", ApiKind.API_VERSION).put("kind", "DynaJob");
    job.putObject("metadata").put("name", "");
    job.putObject("spec");
    return job;
  }

  /** Returns the spec as it is at this moment. */
  public DynaJobSpec spec() {
    return ApiJson.bind(specTree(), DynaJobSpec.class);
  }

  /** Returns the spec for editing. Unlike the record, the tree leaves defaults to the server. */
  public ObjectNode specTree() {
    return manifest.withObjectProperty("spec");
  }

  /** Returns {@code spec.input}, which is empty for a script. */
  public String inputName() {
    return Objects.toString(spec().input(), "");
  }

  public boolean isInS3() {
    return specTree().path("storage").has("s3");
  }
}
