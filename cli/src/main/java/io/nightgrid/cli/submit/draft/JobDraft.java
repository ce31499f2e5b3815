package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.shell.Trees;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A job before it has its final name.
 *
 * @param name what it is called if nothing else says so
 * @param folder its folder on this machine; null for a restart that reads nothing here
 * @param input the solver's main file on this machine; null for a script or a restart
 * @param script the file of a batch job's script
 */
public record JobDraft(
    ObjectNode manifest,
    String name,
    @Nullable Path folder,
    @Nullable Path input,
    @Nullable Path script) {
  public JobDraft(ObjectNode manifest, String name, @Nullable Path folder, @Nullable Path input) {
    this(manifest, name, folder, input, null);
  }

  /** Returns a manifest with its fields in the order in which people write them. */
  public static ObjectNode blank() {
    ObjectNode job =
        Trees.object().put("apiVersion", "nightgrid.io/v1alpha1").put("kind", "DynaJob");
    job.putObject("metadata").put("name", "");
    job.putObject("spec");
    return job;
  }

  public ObjectNode spec() {
    return manifest.withObjectProperty("spec");
  }

  public boolean isInS3() {
    return spec().path("storage").has("s3");
  }
}
