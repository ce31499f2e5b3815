package io.nightgrid.e2e.soak.cluster;

import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import java.nio.file.Path;

/** A file system of its own, which can be filled to the last block. */
public record FillableVolume(Path folder) {
  private static final long SIZE = 4L << 30;
  private static final long SLACK = 32L << 20;

  static FillableVolume mount(ProcessSandbox sandbox, Path folder) {
    ForegroundProcess.run(
            "mount", "-t", "tmpfs", "-o", "mode=755,size=" + SIZE, "soak", folder.toString())
        .orFail();
    sandbox.atClose(() -> ForegroundProcess.run("umount", "--lazy", folder.toString()));
    return new FillableVolume(folder);
  }

  public void fill() {
    // Shrinking it first spares gigabytes of writing.
    resize(SIZE - folder.toFile().getFreeSpace() + SLACK);
    ForegroundProcess.run("cp", "--sparse=never", "/dev/zero", fillerFile().toString());
  }

  public void free() {
    resize(SIZE);
    ForegroundProcess.run("rm", fillerFile().toString()).orFail();
  }

  private void resize(long bytes) {
    ForegroundProcess.run("mount", "-o", "remount,size=" + bytes, folder.toString()).orFail();
  }

  private Path fillerFile() {
    return folder.resolve("ballast");
  }
}
