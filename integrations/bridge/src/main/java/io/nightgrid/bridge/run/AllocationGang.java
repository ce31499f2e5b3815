package io.nightgrid.bridge.run;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.system.BatchSystem;
import io.nightgrid.bridge.system.JobAllocation;
import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.signing.GangCredential;
import io.nightgrid.protocol.signing.GangCredentialFactory;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.job.PodLog;
import java.io.File;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Runs one attempt in the job's own allocation, with a launcher on each host as on desktops. */
record AllocationGang(
    BridgeConfig config, BatchSystem batch, JobAllocation allocation, CountDownLatch stop) {
  /**
   * The store refuses an attempt once one of a higher number has begun. No DynaJob counts this far,
   * so the desktops can commit nothing once the cluster has taken a job over.
   */
  private static final int FIRST_ATTEMPT = 10_001;

  private static final Duration CHECKPOINT_SLOT_LENGTH = Duration.ofMinutes(5);

  /**
   * Does an agent's part on one host. Without the batch system's variables, MPI leaves the start of
   * its daemons to the launchers.
   */
  private static final String LAUNCH_SCRIPT =
      """
      NIGHTGRID_SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/nightgrid-XXXXXX") || exit
      export NIGHTGRID_SCRATCH NIGHTGRID_OUTCOME_FILE="${1:-/dev/null}"
      shift
      unset $(env | sed -nE 's/^((SLURM|SLURMD|LSB|LSF|PMI|PMIX)_[A-Z_0-9]*)=.*/\\1/p')
      "$@" &
      trap 'kill $!' TERM
      while kill -0 $! 2>/dev/null; do wait $!; done
      rm -rf "$NIGHTGRID_SCRATCH"
      """;

  /** Returns nothing if the leader's launcher was killed, or never started. */
  Optional<AttemptOutcome> run(RunRecord run, SolverOrder solver)
      throws IOException, InterruptedException, GeneralSecurityException, WireFormatException {
    int last =
        ManifestHistory.read(run.store()).manifests().stream()
            .mapToInt(CheckpointManifest::attempt)
            .max()
            .orElse(0);
    JobOrder job = run.order(allocation, config.namespace(), Math.max(FIRST_ATTEMPT, last + 1));
    List<JobAllocation.Host> hosts = awaitHosts();
    if (hosts.isEmpty()) {
      return Optional.empty();
    }
    GangOrder gang = gang(hosts, run.work().ranks(), job);
    var checkpoints =
        new CheckpointOrder(config.times().checkpointEvery(), CHECKPOINT_SLOT_LENGTH, null);
    Path outcome = Files.createTempFile("nightgrid-", ".json");
    var launchers = new ArrayList<Process>();
    var comments = Executors.newSingleThreadScheduledExecutor(DaemonThreads.factory("comment"));
    try {
      for (int index = 0; index < gang.members().size(); index++) {
        var target =
            new RunOrder.Target(
                hosts.get(index).name(), null, config.namespace(), job.name(), index);
        var order =
            new RunOrder(
                RunOrder.VERSION, target, job, solver, gang, checkpoints, Instant.now(), null);
        launchers.add(start(order, hosts.get(index), outcome));
      }
      var comment = new ProgressComment(batch, allocation.jobId(), gang);
      long interval = config.times().interval().toSeconds();
      Future<?> updates =
          comments.scheduleWithFixedDelay(comment::update, 0, interval, TimeUnit.SECONDS);
      RunCommand.awaitExit(launchers.get(0), stop);
      updates.cancel(false);
      for (Process follower : launchers) {
        follower.waitFor(10, TimeUnit.SECONDS);
      }
      return Files.size(outcome) == 0
          ? Optional.empty()
          : Optional.of(AttemptOutcome.parse(Files.readString(outcome)));
    } finally {
      comments.shutdown();
      launchers.forEach(Process::destroy);
      Files.delete(outcome);
    }
  }

  /**
   * A controller that is down must not cost the job its checkpoint. Returns none if it is stopped.
   */
  List<JobAllocation.Host> awaitHosts() throws InterruptedException {
    String lastError = "";
    do {
      try {
        return allocation.hosts().get();
      } catch (BridgeException | BatchScriptException e) {
        if (!lastError.equals(e.getMessage())) {
          lastError = String.valueOf(e.getMessage());
          PodLog.info("The job waits for the batch system, to resume. " + lastError);
        }
      }
    } while (!stop.await(config.times().interval().toSeconds(), TimeUnit.SECONDS));
    return List.of();
  }

  private static Process start(RunOrder order, JobAllocation.Host host, Path outcome)
      throws IOException {
    Path launcher =
        Path.of(System.getProperty("java.class.path"))
            .toRealPath()
            .resolveSibling(PodContract.INSTALLED_COMMAND);
    var command = new ArrayList<>(order.isLeader() ? List.of() : host.remoteCommand());
    command.addAll(
        List.of("/bin/sh", "-c", LAUNCH_SCRIPT, "sh", order.isLeader() ? outcome.toString() : ""));
    command.addAll(order.job().submission().underUmask(launcher.toString()));
    var builder = new ProcessBuilder(command).inheritIO().redirectInput(new File("/dev/null"));
    if (!order.isLeader()) {
      builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
    }
    // Only an agent checks the signature. Here the user runs their own order.
    builder
        .environment()
        .put(
            PodContract.ORDER_VARIABLE, SignedRunOrder.signWith(order, text -> new byte[1]).text());
    builder.environment().put(PodContract.SITE_MPI_VARIABLE, "1");
    return builder.start();
  }

  private GangOrder gang(List<JobAllocation.Host> hosts, int ranks, JobOrder job)
      throws IOException, GeneralSecurityException {
    var members = new ArrayList<GangOrder.Member>();
    int left = ranks;
    for (JobAllocation.Host host : hosts) {
      if (left > 0) {
        String address =
            members.isEmpty()
                ? ownAddress(hosts)
                : InetAddress.getByName(host.address()).getHostAddress();
        members.add(new GangOrder.Member(host.name(), address, Math.min(left, host.ranks())));
        left -= host.ranks();
      }
    }
    PrivateKey seed = KeyPairGenerator.getInstance("Ed25519").generateKeyPair().getPrivate();
    try (var free = new ServerSocket(0, 1, InetAddress.getByName(members.get(0).address()))) {
      GangCredential credential = GangCredentialFactory.derive(seed, job.uid(), job.attempt());
      return new GangOrder(
          members, "cluster", free.getLocalPort(), credential, config.times().startTimeout(), null);
    }
  }

  /** A host's own name often resolves to loopback, so this asks for the route. Nothing is sent. */
  private static String ownAddress(List<JobAllocation.Host> hosts) throws IOException {
    try (var route = new DatagramSocket()) {
      route.connect(InetAddress.getByName(hosts.get(hosts.size() - 1).address()), 9);
      return route.getLocalAddress().getHostAddress();
    }
  }
}
