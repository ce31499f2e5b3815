package io.nightgrid.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.names.PodKeys;
import java.util.Map;

/** What a verification asks of the cluster. */
record Cluster(Kubectl kubectl) {
  private static final ObjectMapper JSON = new ObjectMapper();

  JsonNode get(String kind, String name) {
    return kubectl.json("", "get", "--", kind + ".nightgrid.io", name);
  }

  /** Creates a job, and returns its UID. */
  String create(Map<String, Object> job) {
    String manifest = JSON.valueToTree(job).toString();
    return kubectl
        .run(manifest, "create", "--filename=-", "--output=jsonpath={.metadata.uid}")
        .strip();
  }

  void patch(String job, Map<String, Object> spec) {
    String patch = JSON.valueToTree(Map.of("spec", spec)).toString();
    kubectl.run("", "patch", "dynajobs.nightgrid.io", job, "--type=merge", "--patch=" + patch);
  }

  /** Kills a job's pods with no time for a checkpoint, as an owner's return does. */
  void killPods(String jobUid) {
    String selector = "--selector=" + PodKeys.JOB_UID + "=" + jobUid;
    kubectl.run("", "delete", "pods", selector, "--grace-period=0", "--force", "--wait=false");
  }

  void delete(String job) {
    kubectl.run("", "delete", "dynajobs.nightgrid.io", job, "--ignore-not-found", "--wait=false");
  }
}
