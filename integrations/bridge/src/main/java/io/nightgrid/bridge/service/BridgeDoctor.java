package io.nightgrid.bridge.service;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.system.BatchSystem;
import io.nightgrid.bridge.system.QueuedJob;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.storage.files.FileSystemUtil;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Checks what the bridge needs of both systems and of its host. It changes nothing. */
public record BridgeDoctor(BridgeConfig config, BatchSystem batch, Kubectl kubectl) {
  /** Prints a line for each check, and says whether all have passed. */
  public boolean report(Consumer<String> out) {
    var checks = new LinkedHashMap<String, Supplier<List<String>>>();
    checks.put("the batch system", batch::problems);
    checks.put("the gateway's jobs", this::strayJobs);
    checks.put("the rights in Kubernetes", this::rights);
    checks.put("the namespace's grant", this::grant);
    checks.put("this host", this::host);
    boolean passed = true;
    for (var check : checks.entrySet()) {
      List<String> problems = problemsOf(check.getValue());
      problems.forEach(problem -> out.accept("FAIL  %s: %s".formatted(check.getKey(), problem)));
      if (problems.isEmpty()) {
        out.accept("ok    " + check.getKey());
      }
      passed &= problems.isEmpty();
    }
    return passed;
  }

  private static List<String> problemsOf(Supplier<List<String>> check) {
    try {
      return check.get();
    } catch (BridgeException | BatchScriptException | KubectlException e) {
      return List.of(String.valueOf(e.getMessage()));
    }
  }

  private List<String> strayJobs() {
    List<QueuedJob> jobs = batch.jobs();
    Set<String> borrowed = new LoanResources(kubectl, config).loans().keySet();
    return jobs.stream()
        .filter(job -> job.partition().equals(config.gateway()) && !borrowed.contains(job.id()))
        .map(
            job ->
                "Job %s is on the gateway, and the bridge has no record of it. Move or cancel it."
                    .formatted(job.id()))
        .toList();
  }

  private List<String> rights() {
    Stream.of(ApiKind.SOLVER, ApiKind.DESKTOP_POOL, ApiKind.TIME_WINDOW, ApiKind.DYNA_JOB)
        .forEach(kind -> kubectl.getRaw(kind.path("") + "?limit=1"));
    kubectl.getRaw("/api/v1/nodes?limit=1");
    var problems = new ArrayList<String>();
    for (String resource : List.of("configmaps", ApiKind.DYNA_JOB.resource())) {
      var verbs = new ArrayList<>(List.of("create", "patch", "delete"));
      if (resource.equals(ApiKind.DYNA_JOB.resource())) {
        verbs.add("act-for-users");
      }
      for (String verb : verbs) {
        if (!isAllowed(verb, resource)) {
          problems.add(
              "The bridge may not %s %s in %s. Run admit-bridge again."
                  .formatted(verb, resource, config.namespace()));
        }
      }
    }
    return problems;
  }

  /** kubectl fails if the answer is no. */
  private boolean isAllowed(String verb, String resource) {
    try {
      kubectl.run("", "auth", "can-i", verb, resource, "--namespace=" + config.namespace());
      return true;
    } catch (KubectlException denied) {
      return false;
    }
  }

  private List<String> grant() {
    var annotations =
        ObjectMetadata.of(kubectl.getRaw("/api/v1/namespaces/" + config.namespace())).annotations();
    return Stream.of("nightgrid.io/users", "nightgrid.io/groups")
        .filter(key -> annotations.getOrDefault(key, "").isBlank())
        .map(
            key ->
                "No job can run. Annotate namespace %s with %s.".formatted(config.namespace(), key))
        .toList();
  }

  private List<String> host() {
    var problems = new ArrayList<String>();
    if (UnixIdentity.current().user() == 0) {
      problems.add("This runs as root. Run it as the bridge's user, whose rights it checks.");
    }
    if (!Files.isWritable(FileSystemUtil.parentOf(config.solvers()))) {
      problems.add(
          "%s can't be written. Give its folder to the bridge's user.".formatted(config.solvers()));
    }
    try {
      SocketChannel.open(UnixDomainSocketAddress.of(config.socket())).close();
    } catch (IOException e) {
      problems.add("No bridge listens on %s. Start the service.".formatted(config.socket()));
    }
    return problems;
  }
}
