package io.nightgrid.launcher.dialect.lsdyna.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.process.ProcessProcFiles;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.PodLog;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and signals LS-DYNA's processes on this host, and runs its helper programs. */
public record LsDynaProcessControl(LsDynaJobContext job) {
  private static final Pattern FIRST_RANK =
      Pattern.compile("(^|\0)(OMPI_COMM_WORLD_RANK|PMI_RANK|MPI_RANKID)=0\0");
  private static final int HELPER_SECONDS = 20;

  /** Returns the names of the files in the working directory that a rank has open. */
  public Set<String> openFiles() throws IOException {
    Path workDir = job.workDir().toRealPath();
    return ranks()
        .flatMap(ProcessProcFiles::openFiles)
        .filter(file -> workDir.equals(file.getParent()))
        .map(file -> file.getFileName().toString())
        .collect(toSet());
  }

  /** Returns the process of rank 0: the solver itself, and no script around it or helper below. */
  public Optional<ProcessHandle> firstRank() throws IOException {
    return ranks()
        .filter(rank -> FIRST_RANK.matcher(rank.read("environ")).find() && !runsScript(rank))
        .map(ProcessProcFiles::process)
        .min(Comparator.comparing(process -> process.info().startInstant().orElse(Instant.MAX)));
  }

  private Stream<ProcessProcFiles> ranks() throws IOException {
    Optional<Path> workDir = Optional.of(job.workDir().toRealPath());
    return ProcessHandle.allProcesses()
        .map(ProcessProcFiles::new)
        .filter(process -> process.link("cwd").equals(workDir));
  }

  private static boolean runsScript(ProcessProcFiles process) {
    Optional<String> program = process.link("exe").map(file -> String.valueOf(file.getFileName()));
    return program.isEmpty()
        || program.get().matches("(ba|da|k|z|t?c)?sh(93)?|busybox|perl.*|python.*");
  }

  /** Sends SIGINT, which Java has no call for. */
  public void interrupt(ProcessHandle rank) throws IOException {
    new ProcessBuilder("/bin/sh", "-c", "kill -INT " + rank.pid()).inheritIO().start();
  }

  /**
   * Runs a helper with the ranks' variables, and returns what it prints, or nothing if it fails. It
   * is looked for beside the solver, then on PATH.
   */
  public Optional<String> runHelper(String... command) {
    var helper = new ProcessBuilder("/bin/sh", "-c", "exec \"$@\"", "sh");
    helper.command().addAll(List.of(command));
    Map<String, String> environment = helper.environment();
    environment.remove(PodContract.ORDER_VARIABLE);
    Stream.of(job.order().solver().env(), job.order().job().env())
        .flatMap(variables -> variables.entrySet().stream())
        .filter(variable -> !variable.getKey().startsWith("NIGHTGRID_"))
        .forEach(variable -> environment.put(variable.getKey(), variable.getValue()));
    Path beside = Path.of(job.order().solver().executable()).getParent();
    String path = job.siteVariable("PATH").orElse("/usr/bin:/bin");
    environment.put("PATH", beside == null ? path : beside + ":" + path);
    String words = String.join(" ", command);
    try {
      helper.directory(Files.createDirectories(job.workDir()).toFile());
      Process process =
          helper.redirectErrorStream(true).redirectInput(new File("/dev/null")).start();
      CompletableFuture<String> output =
          DaemonThreads.call(
              "helper", () -> new String(process.getInputStream().readAllBytes(), UTF_8));
      try {
        String text = output.get(HELPER_SECONDS, TimeUnit.SECONDS);
        if (process.waitFor(HELPER_SECONDS, TimeUnit.SECONDS) && process.exitValue() == 0) {
          return Optional.of(text);
        }
        PodLog.info("%s failed: %s".formatted(words, text.strip()));
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      PodLog.info("%s could not be run: %s".formatted(words, FileSystemUtil.describe(e)));
    } catch (ExecutionException | TimeoutException e) {
      PodLog.info(words + " did not end in time.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return Optional.empty();
  }
}
