package io.nightgrid.e2e.soak.cluster;

import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DesktopPoolStatus;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.slurm.BridgedSite;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A local cluster and a Slurm, in which every part can be broken by itself. It makes a bridge and
 * mounts, so it needs root, and a JVM with network and mount namespaces of its own.
 */
public record SoakCluster(BridgedSite batch, FuseFileServer fileServer, List<SoakTestHost> hosts) {
  /** An owner's one keystroke keeps a desktop in use for this long. */
  private static final Duration MIN_IDLE = Duration.ofSeconds(15);

  public static final String DESKTOP_TYPE = "workstation";
  public static final String DESKTOP_POOL = "design-studio";

  /** Each of these desktops differs from the others in one respect, so no gang may include it. */
  public static final String OTHER_TYPE_HOST = "ws-5";

  public static final String OTHER_POOL_HOST = "ws-6";
  public static final String OTHER_POOL = "test-lab";

  private static final int DESKTOPS = 6;
  private static final String BRIDGE = "campus";
  private static final String SUBNET = "10.77.0.";

  public static SoakCluster start(ProcessSandbox sandbox) {
    ForegroundProcess.run("ip", "link", "add", BRIDGE, "up", "type", "bridge").orFail();
    ForegroundProcess.run("ip", "address", "add", SUBNET + "1/24", "dev", BRIDGE).orFail();
    // Left to itself, a bridge changes its address as ports come and go.
    ForegroundProcess.run("ip", "link", "set", BRIDGE, "address", "02:00:00:00:77:01").orFail();
    var controlPlane = new BareControlPlane(sandbox, SUBNET + 1, ProcessSandbox.freePort());
    var fileServer = FuseFileServer.start(sandbox);
    var cluster = new LocalCluster(sandbox, controlPlane, List.of());
    var hosts = new ArrayList<SoakTestHost>();
    for (AgentHostSpec spec : hostSpecs()) {
      String pool = spec.name().equals(OTHER_POOL_HOST) ? OTHER_POOL : DESKTOP_POOL;
      hosts.add(new SoakTestHost(cluster, spec, pool, BRIDGE, SUBNET + (11 + hosts.size())));
    }
    var batch =
        new BridgedSite(
            controlPlane,
            new ExampleSite(cluster),
            Map.of(
                "interval",
                "3s",
                "minRun",
                "20s",
                "retryAfter",
                "5s",
                "startTimeout",
                "1m",
                "checkpointEvery",
                "3s"));
    var started = new SoakCluster(batch, fileServer, List.copyOf(hosts));
    started.applyPool(DESKTOP_POOL, Map.of("pool", DESKTOP_POOL));
    started.applyPool(OTHER_POOL, Map.of("pool", OTHER_POOL));
    var pools = cluster.client().resources(DesktopPool.class);
    Poller.until(
        "every desktop is idle",
        () ->
            pools.list().getItems().stream()
                    .flatMap(pool -> Stream.ofNullable(pool.getStatus()))
                    .mapToInt(DesktopPoolStatus::idle)
                    .sum()
                == DESKTOPS);
    return started;
  }

  private static List<AgentHostSpec> hostSpecs() {
    var specs = new ArrayList<AgentHostSpec>();
    for (int number = 1; number <= DESKTOPS; number++) {
      String name = "ws-" + number;
      String type = name.equals(OTHER_TYPE_HOST) ? "older-workstation" : DESKTOP_TYPE;
      specs.add(new AgentHostSpec(name, NodeMetadataKeys.DESKTOP, 2, type, 1));
    }
    specs.add(
        new AgentHostSpec(
            AgentHostSpec.DEDICATED, NodeMetadataKeys.DEDICATED, 4, "rack-server", 1));
    return specs;
  }

  /** Creates or changes a pool of the desktops that have these labels. */
  public void applyPool(String name, Map<String, String> labels) {
    kubectl()
        .apply(
            site()
                .manifest("pool")
                .with("/metadata/name", name)
                .with("/spec/nodeSelector/matchLabels", labels)
                .with("/spec/size/max", DESKTOPS)
                .with("/spec/criteria/minIdle", MIN_IDLE.toSeconds() + "s"));
  }

  public ExampleSite site() {
    return batch.nightgrid();
  }

  public BareControlPlane controlPlane() {
    return batch.controlPlane();
  }

  /** Returns the administrator's kubectl. */
  public LocalKubectl kubectl() {
    return controlPlane().admin();
  }

  public ProcessSandbox sandbox() {
    return site().cluster().sandbox();
  }

  /** Returns the engineer's jobs, without those of the bridge. */
  public List<DynaJob> dynaJobs() {
    var jobs = site().cluster().client().resources(DynaJob.class);
    return jobs.inNamespace(ExampleSite.NAMESPACE).list().getItems();
  }

  public SoakTestHost hostOf(ObservedProcess process) {
    return hosts.stream()
        .filter(host -> host.network().equals(process.network()))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the ranks that are running, on any host. */
  public List<ObservedProcess> ranks() {
    return ObservedProcess.in(hosts.stream().map(SoakTestHost::network).collect(Collectors.toSet()))
        .stream()
        .filter(ObservedProcess::isRunningRank)
        .toList();
  }
}
