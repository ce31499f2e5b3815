package io.nightgrid.e2e.soak.cluster;

import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The share that holds the jobs' folders. It is served through FUSE, so it can hang as NFS does.
 *
 * @param disk the server's own, which can be read while the share hangs
 * @param share where users and hosts have it mounted
 * @param misreadShare the same files, with a bit flipped in each read of a checkpoint
 */
public record FuseFileServer(
    FillableVolume disk, BackgroundProcess server, Path share, Path misreadShare) {

  static FuseFileServer start(ProcessSandbox sandbox) {
    var disk = FillableVolume.mount(sandbox, sandbox.publicFolder("exports"));
    String library = sandbox.folder().resolve("misread.so").toString();
    String source = CheckoutPaths.file("e2e/src/main/c/misread.c").toString();
    ForegroundProcess.run("gcc", "-shared", "-fPIC", "-o", library, source).orFail();
    sandbox.atClose(() -> keepJobLogs(disk, sandbox.logs().resolve("projects.tar")));
    Path share = sandbox.publicFolder("projects");
    Path misreadShare = sandbox.publicFolder("misread-projects");
    serve(sandbox, disk, misreadShare, Map.of("LD_PRELOAD", library));
    return new FuseFileServer(disk, serve(sandbox, disk, share, Map.of()), share, misreadShare);
  }

  /** Keeps the jobs' folders without their checkpoints' files, to look into a violation. */
  private static void keepJobLogs(FillableVolume disk, Path archive) {
    ForegroundProcess.run(
        "tar",
        "--create",
        "--file=" + archive,
        "--exclude=files",
        "--directory=" + disk.folder(),
        ".");
  }

  private static BackgroundProcess serve(
      ProcessSandbox sandbox, FillableVolume disk, Path share, Map<String, String> environment) {
    String mountPoint = share.toString();
    List<String> command = List.of("bindfs", "-f", disk.folder().toString(), mountPoint);
    var server = sandbox.start(share.getFileName() + "-server", command, environment);
    sandbox.atClose(() -> ForegroundProcess.run("umount", "--lazy", mountPoint));
    server.await(
        "the share is mounted",
        () -> ForegroundProcess.run("mountpoint", mountPoint).exitCode() == 0);
    return server;
  }

  /** Gives a folder of the share a disk of its own, which never fills up. */
  public void addVolume(String name) {
    String folder = UncheckedFiles.publicFolder(disk.folder().resolve(name)).toString();
    ForegroundProcess.run("mount", "-t", "tmpfs", "soak", folder).orFail();
  }

  public void hang() {
    ObservedProcess.signal("STOP", Stream.of(server.handle().pid()));
  }

  public void resume() {
    ObservedProcess.signal("CONT", Stream.of(server.handle().pid()));
  }
}
