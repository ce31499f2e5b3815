package io.nightgrid.launcher.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.gang.GangCoordinator;
import io.nightgrid.launcher.task.ByteText;
import io.nightgrid.launcher.task.CommandUsageException;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.launcher.task.ResourceLimits;
import io.nightgrid.launcher.task.Task;
import io.nightgrid.launcher.task.TaskPlan;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.PodLog;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call of the {@link MpiRemoteShell}, from its files to its exit status. */
final class RemoteShellCall {
  private static final int FAILURE = 255;

  private final Path folder;
  private final GangCoordinator gang;
  private final Planner planner;
  private final List<RemoteTask> started = new ArrayList<>();

  /** The thread that waits for cores, until the tasks start. */
  private @Nullable Thread planning;

  private boolean cancelled;

  RemoteShellCall(Path folder, GangCoordinator gang, Planner planner) {
    this.folder = folder;
    this.gang = gang;
    this.planner = planner;
  }

  /** The status pipe is opened for reading too, so that it doesn't wait for a killed caller. */
  void run() {
    try (var statusPipe = new RandomAccessFile(folder.resolve("status").toFile(), "rw")) {
      int status = FAILURE;
      try (var output = new FileOutputStream(folder.resolve("out").toFile());
          var errors = new FileOutputStream(folder.resolve("err").toFile())) {
        status = execute(output, errors);
      } finally {
        statusPipe.write((status + "\n").getBytes(ISO_8859_1));
      }
      FileSystemUtil.deleteTree(folder);
    } catch (IOException e) {
      PodLog.info("A task's caller has gone: " + FileSystemUtil.describe(e));
    }
  }

  private int execute(OutputStream output, OutputStream errors) throws IOException {
    List<String> words = entriesOf("words");
    String command = words.get(1);
    Optional<ProcessHandle> process = ProcessHandle.of(Long.parseLong(words.get(0)));
    DaemonThreads.start(
        "caller",
        () -> {
          process.ifPresent(alive -> alive.onExit().join());
          forward("KILL");
        });
    try {
      ProcessContext caller = context(words.get(2), words.get(3));
      beginPlanning();
      TaskPlan plan = planner.plan(command, words.subList(4, words.size()), caller);
      try {
        return relay(plan, output, errors);
      } finally {
        forward("KILL");
        plan.onEnd().run();
      }
    } catch (InterruptedException signaled) {
      return FAILURE;
    } catch (Exception e) {
      String cause = String.valueOf(e.getMessage());
      boolean isUsage = e instanceof CommandUsageException;
      String line = command + ": error: " + (isUsage ? cause : ByteText.of(cause)) + "\n";
      errors.write(line.getBytes(ISO_8859_1));
      return isUsage ? 1 : FAILURE;
    }
  }

  private synchronized void beginPlanning() throws InterruptedException {
    if (cancelled) {
      throw new InterruptedException();
    }
    planning = Thread.currentThread();
  }

  /** Returns the highest exit status of the tasks. */
  private int relay(TaskPlan plan, OutputStream output, OutputStream errors) throws Exception {
    var ends = new ArrayList<CompletableFuture<Integer>>();
    for (Task task : plan.tasks()) {
      RemoteTask remote = start(task);
      if (plan.readsInput() && ends.isEmpty()) {
        DaemonThreads.start("input", () -> remote.feed(folder.resolve("in")));
      } else {
        remote.endInput();
      }
      boolean byLine = plan.tasks().size() > 1;
      ends.add(DaemonThreads.call("task", () -> remote.relay(output, errors, byLine)));
    }
    int status = 0;
    for (CompletableFuture<Integer> end : ends) {
      status = Math.max(status, end.get());
    }
    synchronized (this) {
      started.clear();
    }
    return status;
  }

  private synchronized RemoteTask start(Task task) throws Exception {
    planning = null;
    if (Thread.interrupted() || cancelled) {
      throw new InterruptedException();
    }
    RemoteTask remote = RemoteTask.start(gang, task);
    started.add(remote);
    return remote;
  }

  /** Passes on a signal that the caller has got. Tasks that have not started never do. */
  void signal(String name) {
    DaemonThreads.start("signal", () -> forward(name));
  }

  private synchronized void forward(String signal) {
    if (!signal.startsWith("USR")) {
      cancelled = true;
      if (planning != null) {
        planning.interrupt();
      }
    }
    started.forEach(task -> task.signal(signal));
  }

  private ProcessContext context(String directory, String umask) throws IOException {
    var variables = new TreeMap<String, String>();
    for (String entry : entriesOf("environ")) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        variables.put(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    var limits = ResourceLimits.softIn(ByteText.read(folder.resolve("limits")));
    return new ProcessContext(variables, directory, umask, limits);
  }

  /** Reads a file in which a NUL follows each entry. */
  private List<String> entriesOf(String file) throws IOException {
    List<String> pieces = List.of(ByteText.read(folder.resolve(file)).split("\0", -1));
    return pieces.subList(0, pieces.size() - 1);
  }

  /** Turns a call into tasks. */
  @FunctionalInterface
  interface Planner {
    TaskPlan plan(String command, List<String> arguments, ProcessContext caller)
        throws IOException, CommandUsageException, InterruptedException;
  }
}
