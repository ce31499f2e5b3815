package io.nightgrid.grid.blah;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.batch.BatchException;
import io.nightgrid.batch.process.ProgramResult;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.JobQueueMapper;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The API, through kubectl, which starts faster than a Java client and knows every way to log in.
 * Raw requests spare it the discovery of resources.
 */
final class GatewayApiClient {
  private static final String API = "/apis/nightgrid.io/v1alpha1";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String kubectl;

  GatewayApiClient(String kubectl) {
    this.kubectl = kubectl;
  }

  /** Returns the namespace of the caller's context. */
  String namespace() {
    String name = output(run("", "config", "view", "--minify", "--output=jsonpath={..namespace}"));
    return name.isBlank() ? "default" : name.strip();
  }

  List<QueueRules> queues() {
    return items(API + "/jobqueues").stream()
        .map(ApiKind.JOB_QUEUE::bind)
        .map(JobQueueMapper::rules)
        .toList();
  }

  /** Reads the API server's cache, which may lag. From etcd it would decode every job first. */
  List<JsonNode> listByLabel(String namespace, String label, String value) {
    return items(jobs(namespace) + "?resourceVersion=0&labelSelector=" + label + "%3D" + value);
  }

  /** Returns nothing only if the server says that this job is gone, never for want of an answer. */
  Optional<JsonNode> find(BlahJobId job) {
    ProgramResult answer = run("", "get", "--raw=" + jobs(job.namespace()) + "/" + job.name());
    return isGone(answer, job) ? Optional.empty() : Optional.of(json(answer));
  }

  /** Creates a job, unless one has its name. */
  void create(String namespace, JsonNode job) {
    String path = jobs(namespace) + "?fieldValidation=Strict&fieldManager=nightgrid";
    ProgramResult answer = run(job.toString(), "create", "--raw=" + path, "--filename=-");
    if (!answer.errors().contains("Error from server (AlreadyExists)")) {
      output(answer);
    }
  }

  /** Sets a switch in a job's spec. */
  void setSpecFlag(BlahJobId job, String field, boolean value) {
    output(
        run(
            "",
            "patch",
            "dynajobs.v1alpha1.nightgrid.io/" + job.name(),
            "--namespace=" + job.namespace(),
            "--type=merge",
            "--field-manager=nightgrid",
            "--patch={\"spec\":{\"%s\":%b}}".formatted(field, value)));
  }

  private static boolean isGone(ProgramResult answer, BlahJobId job) {
    return answer.errors().contains("Error from server (NotFound)")
        && answer.errors().contains("\"%s\" not found".formatted(job.name()));
  }

  private List<JsonNode> items(String path) {
    return json(run("", "get", "--raw=" + path)).path("items").valueStream().toList();
  }

  private static String jobs(String namespace) {
    return API + "/namespaces/" + namespace + "/dynajobs";
  }

  private ProgramResult run(String input, String... arguments) {
    var command = new ArrayList<>(List.of(kubectl));
    command.addAll(List.of(arguments));
    return ProgramResult.run(command, input);
  }

  private static JsonNode json(ProgramResult answer) {
    try {
      return JSON.readTree(output(answer));
    } catch (IOException e) {
      throw new BatchException("The API server's answer is no JSON. Check the kubeconfig.", e);
    }
  }

  private static String output(ProgramResult answer) {
    if (answer.status() != 0) {
      // Lines such as "E0102 15:04:05" are its log, which repeats the last line's news.
      String words = answer.errors().replaceAll("(?m)^[EWI]\\d{4} .*\n", "");
      throw new BatchException("kubectl failed: " + words);
    }
    return answer.output();
  }
}
