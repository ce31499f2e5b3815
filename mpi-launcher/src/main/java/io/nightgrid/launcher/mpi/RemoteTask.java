package io.nightgrid.launcher.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.gang.GangCoordinator;
import io.nightgrid.launcher.gang.GangMessage;
import io.nightgrid.launcher.task.Task;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The leader's end of a task that runs on some host. Each piece of a stream is asked for when the
 * one before has been passed on, so a slow reader holds the task up and fills no memory.
 */
record RemoteTask(GangCoordinator gang, int host, long id) {
  private static final AtomicLong LAST_ID = new AtomicLong();
  private static final int CHUNK_BYTES = 32 << 10;

  static RemoteTask start(GangCoordinator gang, Task task) throws Exception {
    long id = LAST_ID.incrementAndGet();
    gang.ask(task.host(), new GangMessage.StartTask(id, task));
    return new RemoteTask(gang, task.host(), id);
  }

  /**
   * Passes on the task's streams until they end, and returns its exit status.
   *
   * @param byLine whether other tasks write there too, so that lines must be kept whole
   */
  int relay(OutputStream output, OutputStream errors, boolean byLine) throws Exception {
    var errorsEnded = DaemonThreads.call("errors", () -> copy(true, errors, byLine));
    copy(false, output, byLine);
    errorsEnded.get();
    return gang.ask(host, new GangMessage.AwaitTask(id)).status();
  }

  private boolean copy(boolean errors, OutputStream target, boolean byLine) throws Exception {
    String held = "";
    while (true) {
      String fresh = gang.ask(host, new GangMessage.ReadTask(id, errors)).bytes();
      String bytes = held + fresh;
      boolean holds = byLine && !fresh.isEmpty() && bytes.length() < 2 * CHUNK_BYTES;
      int end = holds ? bytes.lastIndexOf('\n') + 1 : bytes.length();
      held = bytes.substring(end);
      try {
        synchronized (target) {
          target.write(bytes.substring(0, end).getBytes(ISO_8859_1));
        }
      } catch (IOException readerHasGone) {
        signal("PIPE");
      }
      if (fresh.isEmpty()) {
        return true;
      }
    }
  }

  void feed(Path pipe) {
    try (var input = new FileInputStream(pipe.toFile())) {
      byte[] buffer = new byte[CHUNK_BYTES];
      int count = input.read(buffer);
      while (count > 0
          && tell(new GangMessage.WriteTask(id, new String(buffer, 0, count, ISO_8859_1)))) {
        count = input.read(buffer);
      }
    } catch (IOException callerHasGone) {
      return;
    }
    endInput();
  }

  void endInput() {
    tell(new GangMessage.WriteTask(id, ""));
  }

  void signal(String name) {
    tell(new GangMessage.SignalTask(id, name));
  }

  /** Says whether the task took the request. One that has ended takes none. */
  private boolean tell(GangMessage.Request<GangMessage.Done> request) {
    try {
      gang.ask(host, request);
      return true;
    } catch (Exception ended) {
      return false;
    }
  }
}
