package io.nightgrid.bridge.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.plan.BridgeStep;
import io.nightgrid.bridge.plan.DesktopRun;
import io.nightgrid.bridge.plan.Loan;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.JobComment;
import io.nightgrid.bridge.system.QueuedJob;
import io.nightgrid.common.Comparables;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.ApiResource;
import io.nightgrid.kubectl.ConditionLookup;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ConfigMaps and DynaJobs in the bridge's namespace. */
public record LoanResources(Kubectl kubectl, BridgeConfig config) {
  private static final String JOB_LABEL = "nightgrid.io/batch-job";
  private static final String START_ID_ANNOTATION = "nightgrid.io/batch-start";
  private static final String ASKED_AT_ANNOTATION = "nightgrid.io/batch-asked-at";

  /** Codes from here on mean a signal, which may be a desktop's lack of memory. */
  private static final int FIRST_SIGNAL_EXIT_CODE = 128;

  Map<String, Loan> loans() {
    String path =
        "/api/v1/namespaces/%s/configmaps?labelSelector=%s"
            .formatted(config.namespace(), JOB_LABEL);
    var loans = new TreeMap<String, Loan>();
    for (JsonNode item : kubectl.getRaw(path).path("items")) {
      try {
        Loan loan = VersionedJson.read(item.at("/data/loan").asText(), Loan.class, Loan.VERSION);
        loans.put(loan.jobId(), loan);
      } catch (WireFormatException e) {
        throw new BridgeException(
            "ConfigMap %s can't be read. %s"
                .formatted(ObjectMetadata.of(item).name(), e.getMessage()),
            e);
      }
    }
    return loans;
  }

  void save(Loan loan) {
    ObjectNode map = resource("v1", "ConfigMap", "loan-" + loan.jobId(), loan.jobId());
    map.putObject("data").put("loan", VersionedJson.write(loan));
    write(
        map.toString(),
        "apply",
        "--server-side",
        "--force-conflicts",
        "--validate=false",
        "--filename=-");
  }

  void deleteLoan(String jobId) {
    write("", "delete", "configmap/loan-" + jobId, "--ignore-not-found", "--wait=false");
  }

  /** Picks the bridge's own out of all DynaJobs. */
  Map<String, DesktopRun> runs(List<ApiResource<DynaJobSpec, DynaJobStatus>> all) {
    var runs = new TreeMap<String, DesktopRun>();
    for (var job : all) {
      String id = job.metadata().label(JOB_LABEL);
      if (!id.isEmpty() && job.metadata().namespace().equals(config.namespace())) {
        runs.put(id, toRun(id, job));
      }
    }
    return runs;
  }

  private static DesktopRun toRun(String id, ApiResource<DynaJobSpec, DynaJobStatus> job) {
    DynaJobStatus status = job.status();
    Map<String, String> annotations = job.metadata().annotations();
    Instant asked = ApiJson.instant(annotations.get(ASKED_AT_ANNOTATION)).orElse(Instant.EPOCH);
    Instant unscheduled =
        ConditionLookup.find(status.conditions(), "Scheduled")
            .flatMap(condition -> ApiJson.instant(condition.lastTransitionTime()))
            .orElse(asked);
    String where = status.attempt() == null || status.where() == null ? "" : " " + status.where();
    return new DesktopRun(
        id,
        job.name(),
        job.metadata().uid(),
        annotations.getOrDefault(START_ID_ANNOTATION, ""),
        stateOf(job),
        job.spec().suspend(),
        Comparables.max(asked, unscheduled),
        status.attempt() == null ? null : ApiJson.instant(status.attempt().goneBy()).orElse(null),
        status.lastCheckpoint() == null ? 0 : status.lastCheckpoint().number(),
        exitCodeOf(status),
        where + JobComment.percentDone(status.percentDone()),
        Objects.requireNonNullElse(status.message(), "The operator has not seen it."));
  }

  private static DesktopRun.State stateOf(ApiResource<DynaJobSpec, DynaJobStatus> job) {
    DynaJobStatus status = job.status();
    if (status.finishedAt() != null) {
      return DesktopRun.State.ENDED;
    }
    if (status.attempt() != null) {
      return DesktopRun.State.ON_HOSTS;
    }
    boolean isCurrent = Objects.equals(status.observedGeneration(), job.metadata().generation());
    return isCurrent && "Suspended".equals(status.phase())
        ? DesktopRun.State.SUSPENDED
        : DesktopRun.State.WAITING;
  }

  private static @Nullable Integer exitCodeOf(DynaJobStatus status) {
    if ("Succeeded".equals(status.phase())) {
      return 0;
    }
    Integer code = status.exitCode();
    return "Failed".equals(status.phase())
            && code != null
            && code > 0
            && code < FIRST_SIGNAL_EXIT_CODE
        ? code
        : null;
  }

  void createRun(BridgeStep.CreateRun step, UnixIdentity identity) {
    QueuedJob job = step.job();
    RunRequest.Work work = step.work();
    ObjectNode run = resource(ApiKind.API_VERSION, "DynaJob", step.name(), job.id());
    ObjectNode spec =
        run.withObjectProperty("spec")
            .put("suspend", true)
            .put("submitter", kubectl.userName())
            .put("solverName", work.solverName())
            .put("input", work.input())
            .put("inputList", work.inputList())
            .put("umask", work.umask())
            .put("ranks", work.ranks());
    spec.set("args", ApiJson.toTree(Objects.requireNonNullElse(work.args(), List.of())));
    spec.set(
        "runAs",
        ApiJson.toTree(
            new DynaJobSpec.RunAs(identity.user(), identity.group(), identity.accountGroups())));
    spec.putObject("storage").put("path", work.folder());
    spec.putObject("placement").put("hosts", "Desktops");
    spec.putObject("checkpoint").put("every", config.times().checkpointEvery().toSeconds() + "s");
    if (job.size().memoryPerRankBytes() >> 20 > 0) {
      spec.putObject("requires")
          .put("memoryPerRank", (job.size().memoryPerRankBytes() >> 20) + "Mi");
    }
    Duration limit = job.size().timeLimit();
    if (limit != null) {
      spec.put("runTime", limit.toMinutes() + "m");
    }
    kubectl.run(
        run.toString(),
        "create",
        "--raw=" + ApiKind.DYNA_JOB.path(config.namespace()),
        "--filename=-");
  }

  void resumeRun(String name, QueuedJob job, Instant now) {
    ObjectNode run = ApiJson.object();
    run.withObject("/metadata/annotations")
        .put(START_ID_ANNOTATION, job.startId())
        .put(ASKED_AT_ANNOTATION, now.toString());
    run.putObject("spec").put("suspend", false);
    patch(name, run.toString());
  }

  void suspendRun(String name) {
    patch(name, "{\"spec\":{\"suspend\":true}}");
  }

  void deleteRun(String name) {
    write(
        "",
        "delete",
        ApiKind.DYNA_JOB.resource() + "/" + name,
        "--ignore-not-found",
        "--wait=false");
  }

  private static ObjectNode resource(String version, String kind, String name, String jobId) {
    ObjectNode resource = ApiJson.object().put("apiVersion", version).put("kind", kind);
    resource.putObject("metadata").put("name", name).putObject("labels").put(JOB_LABEL, jobId);
    return resource;
  }

  private void patch(String name, String patch) {
    write(
        "", "patch", ApiKind.DYNA_JOB.resource() + "/" + name, "--type=merge", "--patch=" + patch);
  }

  private void write(String input, String verb, String... arguments) {
    var all = Stream.concat(Stream.of(arguments), Stream.of("--namespace=" + config.namespace()));
    kubectl.run(input, verb, all.toArray(String[]::new));
  }
}
