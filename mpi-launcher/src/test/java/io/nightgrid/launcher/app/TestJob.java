package io.nightgrid.launcher.app;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.signing.GangCredentialFactory;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;

/** A job whose attempts are real launcher processes, as an agent would start them. */
final class TestJob implements AutoCloseable {
  static final Path CHECKOUT = Path.of(System.getProperty("nightgrid.checkout"));
  static final SolverOrder.Mpi OPEN_MPI = new SolverOrder.Mpi("OpenMpi", null);
  private static final PrivateKey KEY = OrderSigningKeys.generate().getPrivate();

  String name = "impact";
  String uid = UUID.randomUUID().toString();
  final Path base;
  Path folder;
  SolverOrder solver = solver("Lammps", "lmp", OPEN_MPI);
  String input = "in.impact";
  List<String> args = List.of();
  Map<String, String> env = Map.of();
  CheckpointOrder checkpoint =
      new CheckpointOrder(Duration.ofHours(1), Duration.ofMinutes(2), null);
  Duration formWithin = Duration.ofMinutes(2);
  GangOrder.PortRange mpiPorts;
  JobOrder.S3 s3;
  CommandOrder command;
  JobOrder.RestartFrom restartFrom;
  List<String> postRun = List.of();
  int knownCheckpoint;
  JobOrder.Checkpointing checkpointing = JobOrder.Checkpointing.AUTO;
  JobOrder.Submission submission = JobOrder.Submission.UNKNOWN;
  IntFunction<String> address = host -> "127.0.0." + (11 + host);

  /** Blanks show that a solver's paths are quoted. A script's own MPI would split them. */
  String podName = "pod %s %d-%d";

  /** The launchers' variables from Secrets. */
  final Map<String, String> secrets = new HashMap<>();

  /** The words before each host's command, which may change its namespaces or its variables. */
  IntFunction<List<String>> prefix = host -> List.of();

  private final List<LauncherProcess> started = new ArrayList<>();
  private int attempt;

  TestJob(Path base) throws IOException {
    this.base = open(base);
    this.folder = open(base.resolve("O'Brien's étude"));
    open(Files.copy(CHECKOUT.resolve("bin/nightgrid-launcher"), base.resolve("launcher")));
  }

  static SolverOrder solver(String dialect, String executable, SolverOrder.Mpi mpi) {
    return new SolverOrder(
        "test", dialect, executable, mpi, Map.of(), List.of(), List.of(), null, null);
  }

  /** Lets any user at a file or a folder, which is made if there is neither. */
  static Path open(Path path) throws IOException {
    if (!Files.exists(path)) {
      Files.createDirectories(path);
    }
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  void write(String name, String text) throws IOException {
    open(Files.writeString(folder.resolve(name), text));
  }

  Path result(String name) {
    return folder.resolve("results").resolve(this.name).resolve(name);
  }

  /** Becomes a new job of the same folder, which starts from the present one's last dump. */
  void restartAs(String newName, String deck) {
    restartFrom = new JobOrder.RestartFrom(name, uid, deck);
    name = newName;
    uid = UUID.randomUUID().toString();
    attempt = 0;
  }

  /** Starts the next attempt, with these numbers of ranks on its hosts. The leader comes first. */
  List<LauncherProcess> start(int... ranks) throws IOException {
    attempt++;
    var members = new ArrayList<GangOrder.Member>();
    for (int host = 0; host < ranks.length; host++) {
      members.add(new GangOrder.Member("ws-" + host, address.apply(host), ranks[host]));
    }
    var credential = GangCredentialFactory.derive(KEY, uid, attempt);
    var gang = new GangOrder(members, "test", freePort(), credential, formWithin, mpiPorts);
    var storage = new JobOrder.Storage(s3 == null ? folder.toString() : null, s3);
    var job =
        new JobOrder(
            name,
            uid,
            attempt,
            65534,
            65534,
            storage,
            input,
            args,
            env,
            0,
            restartFrom,
            postRun,
            knownCheckpoint,
            command,
            List.of(),
            Map.of(),
            checkpointing,
            submission);
    var launchers = new ArrayList<LauncherProcess>();
    for (int host = 0; host < ranks.length; host++) {
      var target = new RunOrder.Target("ws-" + host, null, "test", "pod-" + host, host);
      var order = new RunOrder(1, target, job, solver, gang, checkpoint, Instant.now(), null);
      Path pod = open(base.resolve(podName.formatted(name, attempt, host)));
      var words = new ArrayList<>(prefix.apply(host));
      words.add("env");
      secrets.forEach((variable, value) -> words.add(variable + "=" + value));
      launchers.add(
          new LauncherProcess(
              words,
              submission.underUmask(base.resolve("launcher").toString()),
              pod,
              gang,
              SignedRunOrder.sign(order, KEY)));
    }
    started.addAll(launchers);
    return launchers;
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.11"))) {
      return socket.getLocalPort();
    }
  }

  @Override
  public void close() {
    started.forEach(LauncherProcess::kill);
  }
}
