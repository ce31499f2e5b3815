package io.nightgrid.cli.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.shell.Trees;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.JobQueueMapper;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/** Reads what a site has, for the administrators' tables. Each call is one request. */
public record SiteInventory(Kubectl kubectl) {
  private static final String API = "/apis/nightgrid.io/v1alpha1/";

  public List<DesktopPoolView> pools() {
    return items(API + "desktoppools").stream().map(DesktopPoolView::new).toList();
  }

  public List<JsonNode> windows() {
    return items(API + "timewindows");
  }

  /** Returns the nodes that have a Nightgrid role and match the selector, which may be empty. */
  public List<NodeView> nodes(String selector) {
    String labels =
        selector.isBlank() ? NodeMetadataKeys.ROLE : NodeMetadataKeys.ROLE + "," + selector;
    return items("/api/v1/nodes?labelSelector=" + URLEncoder.encode(labels, UTF_8)).stream()
        .map(NodeView::new)
        .toList();
  }

  /** Returns the jobs of all namespaces that have not ended. */
  public List<UnfinishedJob> jobs() {
    return items(API + "dynajobs").stream()
        .filter(job -> !job.path("status").hasNonNull("finishedAt"))
        .map(UnfinishedJob::new)
        .toList();
  }

  /** Returns the JobQueues, or the one unlimited queue of a site that has none. */
  public List<QueueRules> queues() {
    List<QueueRules> queues =
        items(API + "jobqueues").stream()
            .map(ApiKind.JOB_QUEUE::bind)
            .map(JobQueueMapper::rules)
            .toList();
    return queues.isEmpty() ? List.of(QueueRules.UNLIMITED) : queues;
  }

  /** Asks for the server's own bytes, which kubectl would take far longer to decode and encode. */
  private List<JsonNode> items(String path) {
    var items = new ArrayList<JsonNode>();
    Trees.read(kubectl.run("", "get", "--raw=" + path)).path("items").forEach(items::add);
    return items;
  }
}
