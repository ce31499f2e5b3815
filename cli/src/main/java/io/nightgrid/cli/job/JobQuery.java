package io.nightgrid.cli.job;

import static io.nightgrid.cli.command.CommandException.refused;
import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.cli.options.ClusterOptions;
import io.nightgrid.cli.options.SelectorOptions;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Selects jobs by namespace, labels and names. kubectl only carries the server's bytes here, since
 * decoding and encoding them again takes it many times as long.
 *
 * @param namespace empty for all
 * @param labels a label selector, or empty
 * @param names the jobs' exact names, or empty for any
 */
public record JobQuery(Kubectl kubectl, String namespace, String labels, List<String> names) {
  public static JobQuery of(
      ClusterOptions cluster,
      SelectorOptions selection,
      @Nullable String sweep,
      List<String> typed) {
    var labels = new ArrayList<String>();
    if (!selection.selector().isEmpty()) {
      labels.add(selection.selector());
    }
    if (sweep != null) {
      labels.add(ApiNames.SWEEP + "=" + JobNameSanitizer.sanitize(sweep));
    }
    return new JobQuery(
        cluster.kubectl(),
        selection.allNamespaces() ? "" : cluster.namespace(),
        String.join(",", labels),
        typed.stream().map(JobNameSanitizer::fromArgument).distinct().toList());
  }

  public static JobQuery allIn(Kubectl kubectl, String namespace) {
    return new JobQuery(kubectl, namespace, "", List.of());
  }

  /** Returns the jobs in order of namespace and name. */
  public List<DynaJobView> list() {
    return page().jobs();
  }

  /** Does the same from the API server's cache, which may lag by a moment but spares etcd. */
  public List<DynaJobView> listCached() {
    return page(url() + "&resourceVersion=0").jobs();
  }

  /** Says where the query looks, as in "no jobs in namespace crash". */
  public String describeScope() {
    return (namespace.isEmpty() ? "in any namespace" : "in namespace " + namespace)
        + (labels.isEmpty() ? "" : " with labels " + labels);
  }

  /** Returns an error message for each name that none of the jobs has. */
  public List<String> missingFrom(List<DynaJobView> jobs) {
    String advice = describeScope() + ". Look for it with: " + kubectl.suggest("nightgrid list -A");
    return names.stream()
        .filter(name -> jobs.stream().noneMatch(job -> job.name().equals(name)))
        .map(name -> "There is no job " + name + " " + advice)
        .toList();
  }

  Page page() {
    return page(url());
  }

  private Page page(String url) {
    JsonNode list;
    try {
      list = kubectl.stream(JobQuery::readList, "get", "--request-timeout=120s", "--raw=" + url);
    } catch (KubectlException e) {
      throw e.hasReason("NotFound")
          ? refused("This cluster has no Nightgrid. Choose one that has with --context.", e)
          : e;
    }
    List<DynaJobView> jobs = ApiJson.items(list).map(DynaJobView::of).filter(this::covers).toList();
    return new Page(jobs, list.path("metadata").path("resourceVersion").asText());
  }

  private static JsonNode readList(InputStream output) throws IOException {
    // Jackson is slow to bind its first job, so it does that while the server prepares the list.
    DynaJobView.of(ApiJson.object());
    return ApiJson.readToEnd(output);
  }

  boolean covers(DynaJobView job) {
    return names.isEmpty() || names.contains(job.name());
  }

  String url() {
    return ApiKind.DYNA_JOB.path(namespace)
        + "?labelSelector="
        + encode(labels, UTF_8)
        + (names.size() == 1 ? "&fieldSelector=metadata.name%3D" + names.get(0) : "");
  }

  /** The jobs at one moment, from which a watch can go on. */
  record Page(List<DynaJobView> jobs, String resourceVersion) {}
}
