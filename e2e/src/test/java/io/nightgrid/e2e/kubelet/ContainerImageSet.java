package io.nightgrid.e2e.kubelet;

import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Nightgrid's own images as the build makes them, and the others, of this machine's files. */
record ContainerImageSet(List<Path> forOperator, List<Path> forJobs) {
  static final String SOLVER = "localhost/lammps:1";

  static ContainerImageSet build(Path parent) {
    Path folder = UncheckedFiles.publicFolder(parent.resolve("images"));
    Path pause = make("pause", folder);
    var solver = CompletableFuture.supplyAsync(() -> make("lammps", folder));
    var jib =
        new ProcessBuilder(
            CheckoutPaths.file("packaging/images/build").toString(), "tar", folder.toString());
    jib.environment().put("BASE_IMAGE", "tar://" + make("java", folder));
    jib.environment().put("MAVEN_OPTIONS", "--offline");
    ForegroundProcess.run(jib, "").orFail();
    return new ContainerImageSet(
        List.of(pause, folder.resolve("nightgrid-operator.tar")),
        List.of(pause, solver.join(), folder.resolve("nightgrid-launcher.tar")));
  }

  private static Path make(String kind, Path folder) {
    Path image = folder.resolve(kind + ".tar");
    ForegroundProcess.run("sh", KubeletCluster.script("image"), kind, image.toString()).orFail();
    return image;
  }
}
