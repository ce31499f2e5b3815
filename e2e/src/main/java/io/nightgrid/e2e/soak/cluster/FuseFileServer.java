package io.nightgrid.e2e.soak.cluster;

import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import java.util.stream.Stream;

/**
 * The share that holds the jobs' folders. It is served through FUSE, so it can hang as NFS does.
 *
 * @param disk the server's own, which can be read while the share hangs
 */
public record FuseFileServer(FillableVolume disk, BackgroundProcess server) {

  static FuseFileServer start(ProcessSandbox sandbox) {
    var disk = FillableVolume.mount(sandbox, sandbox.publicFolder("exports"));
    String share = sandbox.publicFolder("projects").toString();
    var server = sandbox.start("file-server", "bindfs", "-f", disk.folder().toString(), share);
    sandbox.atClose(() -> ForegroundProcess.run("umount", "--lazy", share));
    server.await(
        "the share is mounted", () -> ForegroundProcess.run("mountpoint", share).exitCode() == 0);
    return new FuseFileServer(disk, server);
  }

  public void hang() {
    ObservedProcess.signal("STOP", Stream.of(server.handle().pid()));
  }

  public void resume() {
    ObservedProcess.signal("CONT", Stream.of(server.handle().pid()));
  }
}
