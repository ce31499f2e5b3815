package io.nightgrid.launcher.process;

import io.nightgrid.storage.files.FileSystemUtil;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The file that a job has named for a standard stream. It gets every byte as it comes. */
public final class UserOutputFile implements OutputSink {
  private final Path path;
  private final FileOutputStream file;
  private final boolean isRegular;
  private boolean closed;
  private @Nullable String loss;

  public UserOutputFile(Path path) throws IOException {
    this.path = path;
    this.file = new FileOutputStream(path.toFile(), true);
    this.isRegular = Files.isRegularFile(path);
  }

  @Override
  public synchronized void write(byte[] bytes, int count) {
    try {
      if (!closed) {
        file.write(bytes, 0, count);
      }
    } catch (IOException e) {
      recordLoss(e);
    }
  }

  /** A script's output may show the submitter's environment. */
  @Override
  public boolean isPrivate() {
    return true;
  }

  @Override
  public synchronized Optional<String> loss() {
    return Optional.ofNullable(loss);
  }

  /** NFS reports a full disk only when the data is flushed. */
  @Override
  public synchronized void close() {
    try (file) {
      if (!closed && isRegular) {
        file.getFD().sync();
      }
    } catch (IOException e) {
      recordLoss(e);
    }
    closed = true;
  }

  private void recordLoss(IOException e) {
    loss =
        "%s lacks some of the output (%s), which is in the job's logs. Make room there, and retry."
            .formatted(path, FileSystemUtil.describe(e));
  }
}
