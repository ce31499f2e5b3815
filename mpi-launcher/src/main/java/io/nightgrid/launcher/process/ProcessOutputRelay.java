package io.nightgrid.launcher.process;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Copies the solver's output, unchanged, to a file. Unless that is private, it also copies it to
 * the pod's log, and remembers its end for the job's status.
 */
public final class ProcessOutputRelay {

  /** Leaves room in an outcome's message for the words before it. */
  private static final int TAIL_CHARS = 750;

  private static final int DRAIN_SECONDS = 10;

  private static final Pattern INIT_FAILURE =
      Pattern.compile("(An error occurred|Fatal error) in (P?MPI|internal)_Init");

  /** How the long notices begin that Open MPI prints after any rank's failure. */
  private static final Pattern NOTICE =
      Pattern.compile(
          "Primary job  terminated normally|(mpi|prte)run detected that one or more processes");

  /** The lines of Hydra's notice. */
  private static final Pattern BANNER =
      Pattern.compile(
          "={80,}$|=   (BAD TERM|PID |RANK |EXIT CODE|CLEANING UP|YOU CAN IGNORE|KILLED BY)");

  private final OutputSink file;
  private final Consumer<String> observer;

  private final StringBuilder tail = new StringBuilder();
  private final CountDownLatch drained = new CountDownLatch(1);
  private volatile boolean isReading = true;
  private boolean inMpiNotice;
  private boolean mpiInitFailed;

  private ProcessOutputRelay(OutputSink file, Consumer<String> observer) {
    this.file = file;
    this.observer = observer;
  }

  public static ProcessOutputRelay start(
      InputStream source, OutputSink file, Consumer<String> observer) {
    var output = new ProcessOutputRelay(file, observer);
    DaemonThreads.start("output", () -> output.copy(source));
    return output;
  }

  private void copy(InputStream source) {
    try (file) {
      var lines = new LineSplitter(this::onLine);
      byte[] buffer = new byte[8192];
      for (int count = source.read(buffer); count >= 0; count = source.read(buffer)) {
        isReading = false;
        if (!file.isPrivate()) {
          System.out.write(buffer, 0, count);
          System.out.flush();
        }
        file.write(buffer, count);
        lines.add(buffer, count);
        isReading = true;
      }
      lines.endLine();
    } catch (IOException e) {
      PodLog.info("The solver's output has ended: " + FileSystemUtil.describe(e));
    } finally {
      drained.countDown();
    }
  }

  private synchronized void onLine(String line) {
    String text = line.stripTrailing();
    observer.accept(text);
    mpiInitFailed |= INIT_FAILURE.matcher(text).find();
    if (!file.isPrivate() && !text.isEmpty() && !isAbortNotice(text)) {
      tail.append(text).append('\n');
      int excess = tail.length() - TAIL_CHARS;
      if (excess > 0) {
        // Whole lines go, unless the last one alone is too long.
        int nextLine = tail.indexOf("\n", excess) + 1;
        tail.delete(0, nextLine < tail.length() ? nextLine : excess);
      }
    }
  }

  /** MPI's notices of a failure would fill the tail, and push the solver's own message out. */
  private boolean isAbortNotice(String text) {
    if (text.matches("-{70,}")) {
      inMpiNotice = false;
      return true;
    }
    inMpiNotice |= NOTICE.matcher(text).lookingAt();
    return inMpiNotice || BANNER.matcher(text).lookingAt();
  }

  public Optional<String> loss() {
    return file.loss();
  }

  public synchronized boolean mpiInitFailed() {
    return mpiInitFailed;
  }

  /** Returns the last lines, once all output has been read. */
  public String awaitTail() throws InterruptedException {
    // A file server that is slow to take the rest is waited for.
    boolean ended = drained.await(DRAIN_SECONDS, TimeUnit.SECONDS);
    while (!ended && !isReading) {
      ended = drained.await(DRAIN_SECONDS, TimeUnit.SECONDS);
    }
    if (!ended) {
      PodLog.info("A process still holds the solver's output open.");
      file.close();
    }
    synchronized (this) {
      return tail.toString().strip();
    }
  }
}
