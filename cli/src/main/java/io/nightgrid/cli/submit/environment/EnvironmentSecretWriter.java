package io.nightgrid.cli.submit.environment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.names.EnvironmentSecrets;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes the Secrets that hold environments. An engineer may read no Secret, not even these, so
 * every request goes to the API as it is, without the reads that kubectl would add.
 */
public final class EnvironmentSecretWriter {
  private final Kubectl kubectl;
  private final String path;
  private @Nullable String namePrefix;

  public EnvironmentSecretWriter(Kubectl kubectl, String namespace) {
    this.kubectl = kubectl;
    this.path = "/api/v1/namespaces/%s/secrets".formatted(URLEncoder.encode(namespace, UTF_8));
  }

  /**
   * Makes a Secret that has no owner yet. It must be given to {@link #setOwnersOrDelete}
   * afterwards.
   */
  public Created create(Map<String, String> data) {
    ObjectNode secret = ApiJson.object().put("apiVersion", "v1").put("kind", "Secret");
    secret.put("type", EnvironmentSecrets.TYPE).put("immutable", true);
    secret.set("stringData", ApiJson.toTree(data));
    secret
        .putObject("metadata")
        .put("name", namePrefix() + UUID.randomUUID().toString().replace("-", ""));
    try {
      return new Created(
          ApiJson.read(kubectl.run(secret.toString(), "create", "--raw=" + path, "--filename=-")));
    } catch (KubectlException e) {
      if (!e.hasReason("Forbidden")) {
        throw e;
      }
      throw CommandException.refused(
          "A batch job's environment is kept in a Secret, which was refused. Ask an administrator for the role nightgrid-engineer of this release. "
              + e.getMessage(),
          e);
    }
  }

  /**
   * Has Kubernetes remove the Secret with the last of these jobs, or removes it if there are none.
   */
  public void setOwnersOrDelete(Created secret, List<DynaJobView> jobs) {
    String url = "--raw=" + path + "/" + secret.name();
    if (jobs.isEmpty()) {
      kubectl.run("", "delete", url);
      return;
    }
    JsonNode owned = secret.json().deepCopy();
    ArrayNode owners = owned.withArray("/metadata/ownerReferences");
    for (DynaJobView job : jobs) {
      owners.add(
          ApiJson.toTree(
              new OwnerReference(ApiKind.API_VERSION, "DynaJob", job.name(), job.uid())));
    }
    kubectl.run(owned.toString(), "replace", url, "--filename=-");
  }

  private String namePrefix() {
    if (namePrefix == null) {
      namePrefix = EnvironmentSecrets.namePrefix(kubectl.userName());
    }
    return namePrefix;
  }

  /** A Secret as the server has stored it. */
  public record Created(JsonNode json) {
    public String name() {
      return ObjectMetadata.of(json).name();
    }

    @Override
    public String toString() {
      return name();
    }
  }

  record OwnerReference(String apiVersion, String kind, String name, String uid) {}
}
