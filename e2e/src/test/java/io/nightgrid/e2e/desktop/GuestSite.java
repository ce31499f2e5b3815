package io.nightgrid.e2e.desktop;

import io.fabric8.kubernetes.api.model.NodeCondition;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.ReleaseArtifacts;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * The example site on two emulated desktops, which enroll and install the package as the manual
 * says. The tests work on ws-1, the faster one. ws-2 is a second host, and serves /proj to both.
 */
final class GuestSite {
  static final String PACKAGE = "/root/nightgrid-agent.deb";

  /** The API server is outside the desktops' network, as enrollment demands. */
  private static final String NETWORK =
      """
      ip link add lan type bridge
      ip address add 10.20.0.1/24 dev lan
      ip link set lan address 02:00:00:00:00:ff up
      ip address add 10.30.0.1/32 dev lo
      """;

  /** Emulated hosts need the shipped time limits. Only the waits between steps are cut. */
  private static final Map<String, String> OPERATOR_SETTINGS =
      Map.of(
          "NIGHTGRID_SLOT_LENGTH",
          "60s",
          "NIGHTGRID_HOST_TIMEOUT",
          "1m",
          "NIGHTGRID_PROGRESS_INTERVAL",
          "15s",
          "NIGHTGRID_START_TIMEOUT",
          "5m");

  private static final String POOL =
      """
      {"spec": {"nodeSelector": null, "size": {"policy": "Fixed", "max": 2},
        "criteria": {"minIdle": "10s", "minFreeDisk": "1Gi", "reserveMemory": "1Gi"}}}
      """;

  private static final Pattern BOTH_IDLE =
      Pattern.compile("(?m)^nightgrid_desktops\\{.*state=\"Idle\".*} 2");

  /** Each host has its own name as software, by which a job can ask for it. */
  private static final String AGENT_CONFIG =
      """
      version: 1
      joinFile: join.json
      software: [%s]
      launcher: /usr/local/bin/launcher
      host: {cores: 1, cpuFactor: %d}
      jobs: {setAsideFor: 30s}
      """;

  /** Under emulation a JVM takes most of a minute to start, much of it to verify classes. */
  static final String JAVA_OPTIONS =
      "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:TieredStopAtLevel=1";

  private static final String QUICKER_JAVA =
      """
      systemctl set-environment NIGHTGRID_JAVA_OPTIONS='%s -Xshare:auto -Xmn8m'
      printf '#!/bin/sh\\nNIGHTGRID_JAVA_OPTIONS="%<s" exec /usr/bin/nightgrid-launcher\\n' > /usr/local/bin/launcher
      chmod 755 /usr/local/bin/launcher
      """
          .formatted(JAVA_OPTIONS);

  private final DesktopGuest desktop;
  private final DesktopGuest fileServer;
  private final ExampleSite site;
  private final Path joinFile;

  GuestSite(ProcessSandbox sandbox) {
    ForegroundProcess.run("sh", "-ec", NETWORK).orFail();
    desktop = new DesktopGuest(sandbox, 1);
    fileServer = new DesktopGuest(sandbox, 2);
    var cluster =
        new LocalCluster(sandbox, new BareControlPlane(sandbox, "10.30.0.1", 6443), List.of());
    cluster.operator().restartWith(OPERATOR_SETTINGS);
    site = new ExampleSite(cluster);
    kubectl()
        .run(
            "annotate",
            "--overwrite",
            "namespace/" + ExampleSite.NAMESPACE,
            "nightgrid.io/users=4211",
            "nightgrid.io/groups=4211,301");
    joinFile = sandbox.folder().resolve("join.json");
    kubectl().run("nightgrid", "enroll", "" + joinFile, "--names=ws-*", "--network=10.20.0.0/16");

    fileServer.awaitUp();
    fileServer.run("install -d -m 2770 -g crash /srv/proj/crash; systemctl start nfs-server");
    var second = CompletableFuture.runAsync(() -> install(fileServer));
    install(desktop);
    second.join();
  }

  void install(DesktopGuest guest) {
    guest.awaitUp();
    guest.run(QUICKER_JAVA + "systemctl start proj.mount");
    guest.write(PACKAGE, Uncheck.get(() -> Files.readAllBytes(ReleaseArtifacts.deb())));
    guest.write("/etc/nightgrid/join.json", UncheckedFiles.read(joinFile));
    guest.write(
        "/etc/nightgrid/agent.yaml",
        AGENT_CONFIG.formatted(guest.name(), guest == desktop ? 2 : 1));
    guest.run("chmod 600 /etc/nightgrid/join.json; apt-get install --yes " + PACKAGE);
  }

  /** Removes all jobs, and returns once it is night and both desktops are empty and idle. */
  void reset() {
    deleteJobs();
    kubectl().run("patch", "desktoppool/design-studio", "--type=merge", "--patch", POOL);
    site.openWindow();
    var pods = site.cluster().client().pods().inNamespace(ExampleSite.NAMESPACE);
    Poller.until("no pod is left", () -> pods.list().getItems().isEmpty());
    guests().forEach(guest -> awaitAvailability(guest, "Idle"));
    // The operator passes over a desktop for some seconds after it has evicted a job.
    Poller.until(
        "the operator would use both desktops",
        () -> BOTH_IDLE.matcher(site.cluster().operator().metrics()).find());
  }

  void deleteJobs() {
    kubectl().run("delete", "dynajobs", "--all", "--namespace", ExampleSite.NAMESPACE);
  }

  /** Keeps the guests' journals beside the cluster's logs. */
  void saveJournals() {
    for (DesktopGuest guest : guests()) {
      UncheckedFiles.write(
          site.cluster().sandbox().logs().resolve(guest.name() + "-journal.log"),
          guest.run(
              "journalctl --no-pager | grep -v test-shell@; tail /var/lib/nightgrid/logs/* || :"));
    }
  }

  DesktopGuest desktop() {
    return desktop;
  }

  DesktopGuest fileServer() {
    return fileServer;
  }

  List<DesktopGuest> guests() {
    return List.of(desktop, fileServer);
  }

  ExampleSite site() {
    return site;
  }

  LocalKubectl kubectl() {
    return site.cluster().kubectl();
  }

  /** Waits until a guest's Node gives that reason for being available or not. */
  NodeCondition awaitAvailability(DesktopGuest guest, String reason) {
    return Poller.forValue(
        guest.name() + " is " + reason,
        () -> availability(guest).filter(condition -> condition.getReason().equals(reason)));
  }

  Optional<NodeCondition> availability(DesktopGuest guest) {
    return Stream.ofNullable(site.cluster().client().nodes().withName(guest.name()).get())
        .flatMap(node -> node.getStatus().getConditions().stream())
        .filter(condition -> condition.getType().equals(NodeMetadataKeys.AVAILABLE))
        .findFirst();
  }
}
