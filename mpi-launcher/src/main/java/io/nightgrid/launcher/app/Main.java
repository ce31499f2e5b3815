package io.nightgrid.launcher.app;

import static io.nightgrid.storage.files.FileSystemUtil.describe;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.launcher.attempt.LauncherRole;
import io.nightgrid.launcher.attempt.status.FailureClassifier;
import io.nightgrid.launcher.attempt.status.StopSignal;
import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.gang.GangAddressResolver;
import io.nightgrid.launcher.process.ChildProcessTracker;
import io.nightgrid.launcher.process.StepCommandRunner;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.GangOrder.Member;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.OrderSecretVariables;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** The {@code nightgrid-launcher} command: one host's part in one attempt of a job. */
public final class Main {
  private static final int USAGE = 2;

  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    var stop = new StopSignal();
    var exitCode = new CompletableFuture<Integer>();
    // SIGTERM starts this hook. The JVM keeps running until the hook halts it with the exit code.
    Runnable hook =
        () -> {
          stop.request();
          Runtime.getRuntime().halt(exitCode.join());
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
    try {
      exitCode.complete(run(args, stop));
    } finally {
      exitCode.complete(1);
    }
  }

  private static int run(String[] args, StopSignal stop) throws InterruptedException {
    if (args.length == 2 && args[0].equals(PodContract.INSTALL_ARGUMENT)) {
      return install(Path.of(args[1]).toAbsolutePath());
    }
    String text = System.getenv(PodContract.ORDER_VARIABLE);
    String scratch = System.getenv(PodContract.SCRATCH_VARIABLE);
    String outcomeFile = System.getenv(PodContract.OUTCOME_VARIABLE);
    if (args.length > 0 || text == null || scratch == null || outcomeFile == null) {
      System.err.printf(
          "nightgrid-launcher runs inside a job's pods. It takes no arguments, and needs the"
              + " variables %s, %s and %s. With \"install FOLDER\", it copies itself there.%n",
          PodContract.ORDER_VARIABLE, PodContract.SCRATCH_VARIABLE, PodContract.OUTCOME_VARIABLE);
      return USAGE;
    }
    // The compressor unpacks its native code, and /tmp may be read-only or shared.
    System.setProperty("ZstdTempFolder", scratch);
    var processes = new ChildProcessTracker();
    String podAddress = System.getenv(PodContract.ADDRESS_VARIABLE);
    RunOrder order;
    Path folder;
    LauncherRole role;
    try {
      Files.write(Path.of(outcomeFile), new byte[0]);
      RunOrder keyed = withSecrets(readOrder(text));
      order = podAddress == null ? keyed : GangAddressResolver.withOwn(keyed, podAddress);
      folder = Path.of(scratch).toAbsolutePath().normalize();
      role = LauncherRole.of(order, folder, processes, stop);
    } catch (WireFormatException | IOException | JobSetupException e) {
      return writeOutcome(FailureClassifier.verdictOf(e).toOutcome(), outcomeFile);
    } catch (InvalidPathException e) {
      String message =
          "The path %s can't be used: %s. Rename it, or start the launcher in a UTF-8 locale."
              .formatted(e.getInput(), e.getReason());
      return writeOutcome(new AttemptVerdict(Kind.FAILED, message).toOutcome(), outcomeFile);
    }
    try {
      return writeOutcome(role.run(), outcomeFile);
    } finally {
      processes.halt();
      role.cleanUp();
      if (podAddress != null) {
        StepCommandRunner.runPostExec(order, folder);
      }
    }
  }

  private static int install(Path folder) {
    try {
      LauncherInstaller.install(folder);
      return 0;
    } catch (IOException e) {
      PodLog.info("The launcher can't be copied to %s: %s".formatted(folder, describe(e)));
      return 1;
    }
  }

  private static RunOrder readOrder(String text) throws WireFormatException {
    RunOrder order = new SignedRunOrder(text).unverified();
    JobOrder job = order.job();
    Member host = order.member();
    PodLog.info(
        "Job %s, attempt %d: %s runs %d of %d ranks."
            .formatted(job.name(), job.attempt(), host.node(), host.ranks(), order.gang().ranks()));
    return order;
  }

  /** Adds the gang's key, and makes sure that the job's own secrets have arrived too. */
  private static RunOrder withSecrets(RunOrder order) throws IOException, JobSetupException {
    String inOrder = order.gang().credential().privateKey();
    String key = System.getenv().getOrDefault(OrderSecretVariables.GANG_KEY_VARIABLE, inOrder);
    if (key == null) {
      throw new IOException(
          "Host %s could not read the Secrets of the job's pod. Check that it can reach the API server."
              .formatted(order.member().node()));
    }
    for (var variable : order.job().secretEnv().entrySet()) {
      if (System.getenv(OrderSecretVariables.variableFor(variable.getKey())) == null) {
        throw new JobSetupException(
            "Variable %s needs the key %s of Secret %s, which is missing or is not text of at most 32 KiB. Correct the Secret, then: kubectl nightgrid retry %s -n %s"
                .formatted(
                    variable.getKey(),
                    variable.getValue().key(),
                    variable.getValue().name(),
                    order.job().name(),
                    order.target().namespace()));
      }
    }
    return order.withGangKey(key);
  }

  /** Writes the outcome, and returns the exit code that goes with it. */
  private static int writeOutcome(AttemptOutcome outcome, String file) {
    try {
      // Written in place, because under a kubelet the file is a mount point.
      Files.write(Path.of(file), VersionedJson.write(outcome).getBytes(UTF_8));
    } catch (IOException e) {
      PodLog.info("The outcome could not be written: " + describe(e));
    }
    PodLog.info(outcome.kind() + ": " + outcome.message());
    return outcome.kind() == Kind.FINISHED || outcome.kind() == Kind.STOPPED ? 0 : 1;
  }
}
