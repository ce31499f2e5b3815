package io.nightgrid.e2e.soak.cluster;

import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The share that holds the jobs' folders. It is served through FUSE, so it can hang as NFS does.
 */
public final class FuseFileServer {
  private final FillableVolume disk;
  private final BackgroundProcess server;

  FuseFileServer(ProcessSandbox sandbox, Path share) {
    disk =
        new FillableVolume(
            sandbox, UncheckedFiles.publicFolder(sandbox.folder().resolve("exports")));
    server =
        sandbox.start(
            "file-server",
            List.of(
                "bindfs",
                "-f",
                disk.folder().toString(),
                UncheckedFiles.publicFolder(share).toString()),
            Map.of());
    sandbox.atClose(() -> ForegroundProcess.run("umount", "--lazy", share.toString()));
    server.await(
        "the share is mounted",
        () -> ForegroundProcess.run("mountpoint", share.toString()).exitCode() == 0);
  }

  /** Returns the server's own disk, which can be read while the share hangs. */
  public FillableVolume disk() {
    return disk;
  }

  public void hang() {
    ObservedProcess.signal("STOP", Stream.of(server.handle().pid()));
  }

  public void resume() {
    ObservedProcess.signal("CONT", Stream.of(server.handle().pid()));
  }
}
