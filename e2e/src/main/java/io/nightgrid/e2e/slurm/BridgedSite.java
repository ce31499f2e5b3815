package io.nightgrid.e2e.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** A local Slurm, a local Nightgrid, and the bridge between them. */
public final class BridgedSite {
  public static final String NAMESPACE = "nightgrid-batch";

  /**
   * The site's own settings of MPI. Both nodes are one machine, and would collide in shared memory.
   */
  static final Map<String, String> SITE_MPI =
      Map.of(
          "OMPI_MCA_pml", "ob1",
          "OMPI_MCA_btl", "self,tcp",
          "OMPI_MCA_btl_tcp_if_include", "lo",
          "OMPI_MCA_oob_tcp_if_include", "lo",
          "OMPI_MCA_mpi_yield_when_idle", "1");

  private final ProcessSandbox sandbox;
  private final BareControlPlane controlPlane;
  private final ExampleSite nightgrid;
  private final LocalSlurm slurm;
  private final Path commands;
  private final Path own;
  private final BackgroundProcess bridge;

  /** Starts a site whose Nightgrid has three desktops of one core. */
  public static BridgedSite start(ProcessSandbox sandbox) {
    var controlPlane = new BareControlPlane(sandbox);
    List<AgentHostSpec> desktops =
        Stream.of("ws-1", "ws-2", "ws-3")
            .map(name -> new AgentHostSpec(name, NodeMetadataKeys.DESKTOP, 1, "workstation", 1))
            .toList();
    var nightgrid = new ExampleSite(new LocalCluster(sandbox, controlPlane, desktops));
    var site = new BridgedSite(controlPlane, nightgrid, Map.of());
    nightgrid.awaitIdleDesktops();
    return site;
  }

  /** Adds Slurm and the bridge to a Nightgrid. The settings are those of {@link #configure}. */
  public BridgedSite(
      BareControlPlane controlPlane, ExampleSite nightgrid, Map<String, String> settings) {
    this.controlPlane = controlPlane;
    this.nightgrid = nightgrid;
    sandbox = nightgrid.cluster().sandbox();
    slurm = new LocalSlurm(sandbox);
    commands = sandbox.publicFolder("commands");
    for (Path command :
        List.of(
            CheckoutPaths.command("nightgrid"),
            CheckoutPaths.command("nightgrid-launcher"),
            Path.of(CheckoutPaths.tool("kubectl")))) {
      UncheckedFiles.setPermissions(
          UncheckedFiles.copy(command, commands.resolve(command.getFileName())), "rwxr-xr-x");
    }
    own = sandbox.publicFolder("bridge");
    sandbox.atClose(this::keepOutputFiles);
    admitBridge();
    configure(settings);
    bridge = sandbox.start("bridge", bridgeCommand("bridge"), Map.of());
  }

  private void admitBridge() {
    LocalKubectl kubectl = controlPlane.admin();
    LocalJobUser user = LocalJobUser.current();
    kubectl.run("apply", "--filename=" + CheckoutPaths.file("examples/solvers/gromacs.yaml"));
    Path kubeconfig = own.resolve("kubeconfig");
    String admit =
        CheckoutPaths.file("integrations/bridge/src/main/config/admit-bridge").toString();
    String script =
        "umask 077 && \"$0\" %d %d >%s".formatted(user.user(), user.group(), kubeconfig);
    ForegroundProcess.run(kubectl.command("sh", "-c", script, admit), "").orFail();
    ForegroundProcess.run("chown", "--recursive", LocalSlurm.OPERATOR, own.toString()).orFail();
  }

  private void keepOutputFiles() {
    String copy = "find . -maxdepth 2 -name 'slurm-*.out' -exec cp {} \"$0\" ';'";
    ForegroundProcess.run(
        new ProcessBuilder("sh", "-c", copy, sandbox.logs().toString())
            .directory(sandbox.folder().toFile()),
        "");
  }

  /** Returns one of the bridge's metrics, or 0 while it doesn't answer. */
  public double metric(String name) {
    try {
      return IOUtils.toString(URI.create("http://127.0.0.1:9465/metrics"), UTF_8)
          .lines()
          .filter(line -> line.startsWith("nightgrid_bridge_" + name + " "))
          .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(' '))))
          .sum();
    } catch (IOException notServing) {
      return 0;
    }
  }

  /** Waits until the bridge has made a whole pass that began after this call. */
  public void awaitPass() {
    double before = metric("passes_total");
    bridge.await("the bridge has made a pass", () -> metric("passes_total") >= before + 2);
  }

  /** Writes the config, with times cut to seconds. The bridge reads it when it starts. */
  public void configure(Map<String, String> changes) {
    YamlDocument config =
        YamlDocument.parse(
                "{partitions: [main], minWait: 1s, minRun: 1m, interval: 1s, stopMargin: 5m}")
            .with("/socket", own.resolve("socket").toString())
            .with("/solvers", own.resolve("solvers.json").toString());
    for (var change : changes.entrySet()) {
      config = config.with("/" + change.getKey(), change.getValue());
    }
    UncheckedFiles.writePublic(own.resolve("bridge.yaml"), config.yaml());
  }

  /** Returns a command that runs {@code nightgrid} as the bridge's user. */
  public List<String> bridgeCommand(String... arguments) {
    var command = new ArrayList<>(as(LocalSlurm.OPERATOR, LocalSlurm.OPERATOR));
    command.addAll(
        List.of(
            "PATH=" + firstOnBridgePath() + ":" + path(),
            "HOME=" + own,
            "KUBECONFIG=" + own.resolve("kubeconfig"),
            "nightgrid"));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Returns an empty folder, in which the bridge looks for its commands first. */
  public Path firstOnBridgePath() {
    return sandbox.publicFolder("bridge-path");
  }

  /** Runs shell text as the engineer, who has no kubeconfig. */
  public ForegroundProcess.Result shell(Path folder, String text) {
    return shell(LocalJobUser.current(), folder, text);
  }

  public ForegroundProcess.Result shell(LocalJobUser user, Path folder, String text) {
    var command = new ArrayList<>(as(Long.toString(user.user()), Long.toString(user.group())));
    SITE_MPI.forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(List.of("PATH=" + path(), "HOME=" + sandbox.folder(), "sh", "-ec", text));
    return ForegroundProcess.run(new ProcessBuilder(command).directory(folder.toFile()), "");
  }

  private List<String> as(String user, String group) {
    return List.of(
        "setpriv",
        "--reuid=" + user,
        "--regid=" + group,
        "--clear-groups",
        "--pdeathsig=KILL",
        "env",
        "-i",
        "JAVA_HOME=" + System.getProperty("java.home"),
        "NIGHTGRID_BRIDGE_CONFIG=" + own.resolve("bridge.yaml"));
  }

  private String path() {
    return commands + ":" + slurm.commands() + ":/usr/bin:/bin";
  }

  /** Makes a folder of the engineer's. */
  public Path folder(String name) {
    Path folder = sandbox.publicFolder(name);
    LocalJobUser.current().own(folder);
    return folder;
  }

  /** Submits as the engineer, and returns the job's id. */
  public String sbatch(Path folder, String arguments) {
    return shell(folder, "sbatch --parsable " + arguments).orFail();
  }

  /** Starts a job that takes the whole cluster until it is cancelled. */
  public String fillCluster() {
    String job = queueDayShift();
    slurm.await(job, "%T", "RUNNING");
    return job;
  }

  /** Queues a job that takes all of Slurm's nodes once they are free, and returns its ID. */
  public String queueDayShift() {
    return sbatch(folder("day-shift"), "--job-name=day-shift --ntasks=4 --wrap='sleep infinity'");
  }

  public List<DynaJob> dynaJobs() {
    return nightgrid
        .cluster()
        .client()
        .resources(DynaJob.class)
        .inNamespace(NAMESPACE)
        .list()
        .getItems();
  }

  /** Returns the text of the bridge's record of a job, or nothing if it has none. */
  public String loanOf(String job) {
    var loan =
        nightgrid
            .cluster()
            .client()
            .configMaps()
            .inNamespace(NAMESPACE)
            .withName("loan-" + job)
            .get();
    return loan == null ? "" : loan.getData().toString();
  }

  /** Waits until the bridge has removed all that it made, and no desktop has anything of a job. */
  public void awaitNothingLeft() {
    var loans =
        nightgrid
            .cluster()
            .client()
            .configMaps()
            .inNamespace(NAMESPACE)
            .withLabel("nightgrid.io/batch-job");
    Poller.until(
        "the bridge has cleaned up",
        () ->
            dynaJobs().isEmpty()
                && loans.list().getItems().isEmpty()
                && nightgrid.cluster().hosts().stream().allMatch(AgentHost::isClean));
  }

  public LocalSlurm slurm() {
    return slurm;
  }

  public ExampleSite nightgrid() {
    return nightgrid;
  }

  public BareControlPlane controlPlane() {
    return controlPlane;
  }

  public BackgroundProcess bridge() {
    return bridge;
  }
}
