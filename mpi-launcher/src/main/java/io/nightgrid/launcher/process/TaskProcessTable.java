package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.launcher.task.ByteText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The tasks that run on this host, by the ids that the leader gave them. */
public final class TaskProcessTable {
  private static final int CHUNK_BYTES = 32 << 10;

  private final Path scratch;
  private final ChildProcessTracker processes;
  private final Map<Long, Process> running = new ConcurrentHashMap<>();

  public TaskProcessTable(Path scratch, ChildProcessTracker processes) {
    this.scratch = scratch;
    this.processes = processes;
  }

  /** The script goes by way of a file, because it may hold secrets and be of any length. */
  public void start(long id, String script, Map<String, String> environment) throws IOException {
    Files.createDirectories(scratch.resolve("tasks"));
    Path file = ByteText.write(scriptOf(id), script);
    var builder = new ProcessBuilder(ChildProcessTracker.inOwnGroup(List.of("/bin/sh", "" + file)));
    running.put(id, processes.startWithInput(builder.directory(scratch.toFile()), environment));
  }

  private Path scriptOf(long id) {
    return scratch.resolve("tasks").resolve(Long.toString(id));
  }

  /** Waits for the next bytes of a task's output or errors. Returns none at their end. */
  public String read(long id, boolean errors) throws IOException {
    InputStream stream = errors ? process(id).getErrorStream() : process(id).getInputStream();
    byte[] buffer = new byte[CHUNK_BYTES];
    return new String(buffer, 0, Math.max(0, stream.read(buffer)), ISO_8859_1);
  }

  /** Adds to a task's input, or ends it if there are no bytes. */
  public void write(long id, String bytes) throws IOException {
    OutputStream input = process(id).getOutputStream();
    input.write(bytes.getBytes(ISO_8859_1));
    input.flush();
    if (bytes.isEmpty()) {
      input.close();
    }
  }

  /** Sends a signal, such as TERM, to a task's process group. KILL also reaches its ranks. */
  public void signal(long id, String signal) throws IOException, InterruptedException {
    Process process = process(id);
    if (signal.equals("KILL")) {
      process.descendants().toList().forEach(ProcessHandle::destroyForcibly);
      return;
    }
    var kill = new ArrayList<>(List.of("/bin/sh", "-c", "kill -s \"$0\" -- \"$@\"", signal));
    process.children().forEach(leader -> kill.add("-" + leader.pid()));
    new ProcessBuilder(kill).redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor();
  }

  /** Waits for a task's exit status, and forgets the task. */
  public int awaitExit(long id) throws IOException, InterruptedException {
    int status = process(id).waitFor();
    running.remove(id);
    Files.deleteIfExists(scriptOf(id));
    return status;
  }

  private Process process(long id) throws IOException {
    Process process = running.get(id);
    if (process == null) {
      throw new IOException("The task has ended.");
    }
    return process;
  }
}
