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
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects jobs by namespace, labels and names. kubectl only carries the server's bytes here, since
 * decoding and encoding them again takes it many times as long.
 *
 * @param namespace empty for all
 * @param labels a label selector, or empty
 * @param names the jobs' exact names
 * @param sweeps the names of sweeps whose jobs are wanted too. With no name of either kind, any job
 *     is
 * @param user the uid that the jobs run as, or null for anybody's
 * @param host a Node on which the jobs run or have run, or null for any
 */
public record JobQuery(
    Kubectl kubectl,
    String namespace,
    String labels,
    List<String> names,
    List<String> sweeps,
    @Nullable Long user,
    @Nullable String host) {
  private static final int MAX_LABEL_LENGTH = 63;

  public JobQuery(Kubectl kubectl, String namespace, String labels, List<String> names) {
    this(kubectl, namespace, labels, names, List.of());
  }

  public JobQuery(
      Kubectl kubectl, String namespace, String labels, List<String> names, List<String> sweeps) {
    this(kubectl, namespace, labels, names, sweeps, null, null);
  }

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

  /** Returns a query for the job, or for its whole sweep if it has one. */
  public static JobQuery ofSubmission(Kubectl kubectl, String namespace, DynaJobView job) {
    return job.sweep().isEmpty()
        ? new JobQuery(kubectl, namespace, "", List.of(job.name()))
        : new JobQuery(kubectl, namespace, "", List.of(), List.of(job.sweep()));
  }

  /** Lists the jobs. A name that no job has stands for the sweep of that name. */
  public Found find() {
    List<DynaJobView> jobs = list();
    Set<String> found = jobs.stream().map(DynaJobView::name).collect(Collectors.toSet());
    List<String> others = names.stream().filter(name -> !found.contains(name)).toList();
    if (others.isEmpty()) {
      return new Found(this, jobs);
    }
    List<String> own = names.stream().filter(found::contains).toList();
    var withSweeps = new JobQuery(kubectl, namespace, labels, own, others, user, host);
    return new Found(withSweeps, withSweeps.list());
  }

  /** Returns this query for one user's jobs. */
  public JobQuery ofUser(long uid) {
    return new JobQuery(kubectl, namespace, labels, names, sweeps, uid, host);
  }

  /** Returns this query for the jobs whose status names a host. */
  public JobQuery onHost(String node) {
    // An agent registers its host in lower case.
    String name = node.strip().toLowerCase(Locale.ROOT);
    return new JobQuery(kubectl, namespace, labels, names, sweeps, user, name);
  }

  public boolean hasNames() {
    return !names.isEmpty() || !sweeps.isEmpty();
  }

  public boolean isForOneJob() {
    return names.size() == 1 && sweeps.isEmpty();
  }

  /** Returns the jobs in order of namespace and name, with a-9 before a-10. */
  public List<DynaJobView> list() {
    return page().jobs();
  }

  /** Does the same from the API server's cache, which may lag by a moment but spares etcd. */
  public List<DynaJobView> listCached() {
    return page(url() + "&resourceVersion=0").jobs();
  }

  /** Says where the query looks, as in "no jobs in namespace crash". */
  public String describeScope() {
    return (user == null ? "" : "of user " + user + " ")
        + (host == null ? "" : "on " + host + " ")
        + (namespace.isEmpty() ? "in any namespace" : "in namespace " + namespace)
        + (labels.isEmpty() ? "" : " with labels " + labels);
  }

  /** Returns an error message for each name that none of the jobs has. */
  public List<String> missingFrom(List<DynaJobView> jobs) {
    String advice = describeScope() + ". Look for it with: " + kubectl.suggest("nightgrid list -A");
    Set<String> found =
        jobs.stream()
            .flatMap(job -> Stream.of(job.name(), job.sweep()))
            .collect(Collectors.toSet());
    return Stream.concat(names.stream(), sweeps.stream())
        .filter(name -> !found.contains(name))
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
    List<DynaJobView> jobs =
        ApiJson.items(list)
            .map(DynaJobView::of)
            .filter(this::covers)
            .sorted(JobNameOrder.INSTANCE)
            .toList();
    return new Page(jobs, list.path("metadata").path("resourceVersion").asText());
  }

  private static JsonNode readList(InputStream output) throws IOException {
    // Jackson is slow to bind its first job, so it does that while the server prepares the list.
    DynaJobView.of(ApiJson.object());
    return ApiJson.readToEnd(output);
  }

  boolean covers(DynaJobView job) {
    return (user == null || user == job.spec().runAs().user())
        && (host == null || job.hasRunOn(host))
        && (!hasNames() || names.contains(job.name()) || sweeps.contains(job.sweep()));
  }

  String url() {
    String selector = labels;
    if (names.isEmpty() && sweeps.size() == 1 && sweeps.get(0).length() <= MAX_LABEL_LENGTH) {
      selector += (labels.isEmpty() ? "" : ",") + ApiNames.SWEEP + "=" + sweeps.get(0);
    }
    return ApiKind.DYNA_JOB.path(namespace)
        + "?labelSelector="
        + encode(selector, UTF_8)
        + (isForOneJob() ? "&fieldSelector=metadata.name%3D" + names.get(0) : "");
  }

  /** Jobs, and the query for them in which the names of jobs and of sweeps are told apart. */
  public record Found(JobQuery query, List<DynaJobView> jobs) {}

  /** The jobs at one moment, from which a watch can go on. */
  record Page(List<DynaJobView> jobs, String resourceVersion) {}
}
