package io.nightgrid.launcher.dialect.batch;

import io.nightgrid.launcher.mpi.ScriptMpiSettings;
import io.nightgrid.launcher.process.JobEnvironment;
import io.nightgrid.launcher.task.ByteText;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.launcher.task.ResourceLimits;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SubmitterEnvironment;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a batch job's program inherits on its first host, and what its tasks do on the others. */
record BatchEnvironment(RunOrder order, BatchFileLayout layout) {
  /** Each layer is set over those before it. */
  ProcessContext forScript() throws IOException, JobSetupException {
    JobEnvironment job = JobEnvironment.of(order, System.getenv(), layout.scratch(), "");
    var variables = new TreeMap<>(ByteText.ofAll(account()));
    variables.putAll(ByteText.ofAll(order.solver().env()));
    variables.putAll(submitted());
    variables.keySet().removeIf(name -> name.startsWith("NIGHTGRID_"));
    variables.putAll(ByteText.ofAll(withoutOverridden(mpi().forScript(layout.hostFile()))));
    variables.putAll(ByteText.ofAll(new BatchSystemVariables(order, layout).forScript()));
    variables.putAll(ByteText.ofAll(job.ranks()));
    if (layout.command().proxy() != null) {
      variables.put("X509_USER_PROXY", ByteText.of(layout.proxy()));
    }
    String path = variables.getOrDefault("PATH", ByteText.of(job.base().getOrDefault("PATH", "")));
    variables.put("PATH", ByteText.of(layout.commandFolder()) + ":" + path);
    BatchCommandInstaller.keepOnPath(variables);
    noteMissingHome(variables.get("HOME"));
    var limits = new ResourceLimits(layout.command().resourceLimits());
    return new ProcessContext(
        variables, ByteText.of(layout.workDir()), order.job().submission().umask(), limits);
  }

  /** Returns a caller's context with this host's scratch, name and interface in it. */
  ProcessContext forTask(ProcessContext caller) throws IOException {
    String own = ByteText.of(layout.scratch());
    String leaders = caller.variables().getOrDefault(PodContract.SCRATCH_VARIABLE, own);
    var variables = new TreeMap<>(caller.variables());
    variables.replaceAll((name, value) -> value.replace(leaders + "/", own + "/"));
    variables.keySet().removeIf(JobEnvironment::identifiesPod);
    variables.putAll(ByteText.ofAll(withoutOverridden(mpi().forThisHost())));
    variables.putAll(ByteText.ofAll(new BatchSystemVariables(order, layout).forThisHost()));
    String directory = caller.directory();
    if (directory.startsWith(leaders + "/")) {
      directory = own + directory.substring(leaders.length());
      Files.createDirectories(Path.of(ByteText.decode(directory)));
    }
    return new ProcessContext(variables, directory, caller.umask(), caller.limits());
  }

  ScriptMpiSettings mpi() {
    return new ScriptMpiSettings(order, layout.scratch());
  }

  /**
   * The Solver and the job may overrule MPI's settings. The submitter's are for another cluster.
   */
  private Map<String, String> withoutOverridden(Map<String, String> settings) {
    var rest = new TreeMap<>(settings);
    rest.keySet().removeAll(order.solver().env().keySet());
    rest.keySet().removeAll(order.job().env().keySet());
    return rest;
  }

  /** For a job that has no submitter's environment, as one from the grid. */
  private static Map<String, String> account() {
    var variables = new TreeMap<String, String>();
    String user = System.getProperty("user.name");
    // Java has a question mark for a user whom the host doesn't know.
    if (!user.equals("?")) {
      variables.putAll(Map.of("USER", user, "LOGNAME", user));
      Path home = Path.of(System.getProperty("user.home"));
      if (Files.isDirectory(home) && Files.isWritable(home)) {
        variables.put("HOME", home.toString());
      }
    }
    return variables;
  }

  private Map<String, String> submitted() throws JobSetupException {
    String secret = layout.command().environmentSecret();
    if (secret == null) {
      return Map.of();
    }
    String message =
        "Secret %s, which holds the environment of the job's submitter, is %s. Submit the job again.";
    try {
      return SubmitterEnvironment.read(System.getenv())
          .orElseThrow(() -> new JobSetupException(message.formatted(secret, "missing")))
          .variables();
    } catch (WireFormatException e) {
      throw new JobSetupException(message.formatted(secret, "damaged"), e);
    }
  }

  private void noteMissingHome(@Nullable String home) {
    Optional.ofNullable(home)
        .map(ByteText::decode)
        .filter(folder -> !Files.isDirectory(Path.of(folder)))
        .ifPresent(
            folder ->
                PodLog.note(
                    "HOME is %s, which %s lacks.".formatted(folder, order.member().node())));
  }
}
