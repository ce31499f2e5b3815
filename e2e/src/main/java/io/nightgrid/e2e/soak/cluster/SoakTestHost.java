package io.nightgrid.e2e.soak.cluster;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** A host with a network, a name, mounts, a scratch disk and a clock of its own. */
public final class SoakTestHost {
  private static final String WIRING =
      """
      set -e
      ip link add "$1" type veth peer name eth0 netns "$2"
      ip link set "$1" master "$3" up
      nsenter --target "$2" --net --uts sh -ec '
        hostname "$0"; ip link set lo up; ip address add "$1/24" dev eth0; ip link set eth0 up
      ' "$1" "$4"
      """;

  private final String pool;
  private final long holder;
  private final String network;
  private final FillableVolume scratch;
  private final Path clock;
  private final AgentHost agentHost;
  private volatile boolean inUse;

  SoakTestHost(
      LocalCluster cluster, AgentHostSpec spec, String pool, String bridge, String address) {
    this.pool = pool;
    ProcessSandbox sandbox = cluster.sandbox();
    scratch = FillableVolume.mount(sandbox, AgentHost.scratch(sandbox, spec.name()));
    BackgroundProcess namespaces =
        sandbox.start(
            spec.name() + "-network", "unshare", "--net", "--uts", "--mount", "sleep", "infinity");
    holder = namespaces.handle().pid();
    String ours = Uncheck.get(() -> ObservedProcess.networkOf(ProcessHandle.current().pid()));
    namespaces.await(
        spec.name() + " has a network", () -> !ObservedProcess.networkOf(holder).equals(ours));
    network = Uncheck.get(() -> ObservedProcess.networkOf(holder));
    ForegroundProcess.run(
            "sh", "-c", WIRING, "wiring", spec.name(), Long.toString(holder), bridge, address)
        .orFail();
    // Frozen ranks would outlive their agent.
    sandbox.atClose(() -> signal("KILL", process -> true));
    clock = UncheckedFiles.write(scratch.folder().resolveSibling("clock"), "+0");
    agentHost =
        cluster.startHost(
            spec,
            config ->
                config
                    .with("/address", address)
                    .with("/labels/pool", pool)
                    .with("/launcher", quickLauncher(sandbox).toString()),
            wrapper());
  }

  /** An attempt is over before the optimizing compiler pays off, and all hosts share its cost. */
  private Path quickLauncher(ProcessSandbox sandbox) {
    String script =
        "#!/bin/sh\nNIGHTGRID_JAVA_OPTIONS=-XX:TieredStopAtLevel=1 exec %s/nightgrid-launcher\n";
    Path file = scratch.folder().resolveSibling("launcher");
    return UncheckedFiles.setPermissions(
        UncheckedFiles.write(file, script.formatted(sandbox.folder())), "rwxr-xr-x");
  }

  private List<String> wrapper() {
    return List.of(
        "nsenter",
        "--target=" + holder,
        "--net",
        "--uts",
        "--mount",
        "env",
        "LD_PRELOAD=/usr/$LIB/faketime/libfaketimeMT.so.1",
        "FAKETIME_TIMESTAMP_FILE=" + clock,
        "FAKETIME_CACHE_DURATION=1",
        "FAKETIME_DONT_FAKE_MONOTONIC=1",
        "FAKETIME_FORCE_MONOTONIC_FIX=0",
        "FAKETIME_DISABLE_SHM=1");
  }

  public AgentHost agentHost() {
    return agentHost;
  }

  public FillableVolume scratch() {
    return scratch;
  }

  /** Returns the pool that lends the host, or an empty text for a dedicated host. */
  public String pool() {
    return agentHost.isDesktop() ? pool : "";
  }

  public String network() {
    return network;
  }

  /** Returns the agent's and the jobs' processes. */
  public List<ObservedProcess> processes() {
    return ObservedProcess.in(Set.of(network)).stream()
        .filter(process -> process.pid() != holder)
        .toList();
  }

  public void signal(String signal, Predicate<ObservedProcess> which) {
    ObservedProcess.signal(signal, processes().stream().filter(which).map(ObservedProcess::pid));
  }

  public boolean inUse() {
    return inUse;
  }

  public void ownerReturns() {
    agentHost.terminal().type("true");
    inUse = true;
  }

  public void ownerLeaves() {
    inUse = false;
  }

  public void unplug() {
    ForegroundProcess.run("ip", "link", "set", agentHost.name(), "down").orFail();
  }

  public void plugIn() {
    ForegroundProcess.run("ip", "link", "set", agentHost.name(), "up").orFail();
  }

  /** Ends every process, and lets no packet tell the others. */
  public void cutPower() {
    unplug();
    signal("KILL", process -> true);
  }

  /** Has this host alone see another folder in the place of a mount. */
  public void mountOver(Path mountPoint, Path other) {
    runInMounts("mount", "--bind", other.toString(), mountPoint.toString());
  }

  public void unmount(Path mountPoint) {
    runInMounts("umount", "--lazy", mountPoint.toString());
  }

  private void runInMounts(String... command) {
    Stream<String> enter = Stream.of("nsenter", "--target=" + holder, "--mount");
    ForegroundProcess.run(Stream.concat(enter, Stream.of(command)).toArray(String[]::new)).orFail();
  }

  /** Sets the agent's clock so many hours off the true time. */
  public void setClock(int hoursAhead) {
    Uncheck.run(() -> AtomicFiles.write(clock, "%+dh".formatted(hoursAhead)));
  }

  @Override
  public String toString() {
    return agentHost.name();
  }
}
