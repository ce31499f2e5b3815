package io.nightgrid.e2e.kubelet;

import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Nightgrid's own images as the build makes them, and the others, of this machine's files. */
record Images(List<Path> forOperator, List<Path> forJobs) {
  static final String SOLVER = "localhost/lammps:1";

  static Images build(Path parent) {
    Path folder = Disk.openFolder(parent.resolve("images"));
    Path pause = make("pause", folder);
    var solver = CompletableFuture.supplyAsync(() -> make("lammps", folder));
    var jib =
        new ProcessBuilder(Checkout.file("packaging/images/build").toString(), "tar", folder.toString());
    jib.environment().put("BASE_IMAGE", "tar://" + make("java", folder));
    jib.environment().put("MAVEN_OPTIONS", "--offline");
    Program.run(jib, "").orFail();
    return new Images(
        List.of(pause, folder.resolve("nightgrid-operator.tar")),
        List.of(pause, solver.join(), folder.resolve("nightgrid-launcher.tar")));
  }

  private static Path make(String kind, Path folder) {
    Path image = folder.resolve(kind + ".tar");
    Program.run("sh", Rack.script("image"), kind, image.toString()).orFail();
    return image;
  }
}
