package io.nightgrid.e2e.demo;

import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.GromacsWaterBox;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.e2e.slurm.BridgedSite;
import io.nightgrid.e2e.slurm.LocalSlurm;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;

/**
 * The demo with Slurm: a waiting job is borrowed at night, handed back, and finished on the
 * cluster.
 */
public final class SlurmDemoScenario {
  private static final String WATER_BOX =
      new GromacsWaterBox("4 2.1 2.1", 12_000, "PME").script("start.gro");

  private static final String SCRIPT =
      """
      #!/bin/sh -e
      #SBATCH --job-name=water --ntasks=3 --time=2:00:00 --comment=for-the-review
      nightgrid run mpirun -np 3 gmx_mpi mdrun -deffnm md -reprod
      tail -n 1 md.gro >box.txt
      """;

  private final DemoNarrator narrator;
  private final BridgedSite site;
  private final LocalSlurm slurm;
  private final Path folder;
  private final String dayShift;
  private final String older;
  private final String water;
  private final String report;

  private SlurmDemoScenario(DemoNarrator narrator, BridgedSite site) {
    this.narrator = narrator;
    this.site = site;
    slurm = site.slurm();
    folder = site.folder("water");
    site.shell(folder, WATER_BOX).orFail();
    UncheckedFiles.writePublic(folder.resolve("water.sh"), SCRIPT);
    dayShift = site.fillCluster();
    older = site.sbatch(site.folder("older"), "--job-name=older --ntasks=4 --wrap=true");
    water = site.sbatch(folder, "water.sh");
    report =
        site.sbatch(
            folder,
            "--job-name=report --dependency=afterok:" + water + " --wrap='test -s box.txt'");
  }

  /** Starts a site and tells the story. */
  public static void run(ProcessSandbox sandbox, PrintStream out) {
    var narrator = new DemoNarrator(out);
    narrator.say(
        "Starting Slurm with accounting, Kubernetes, the operator, three desktops and the bridge.");
    new SlurmDemoScenario(narrator, BridgedSite.start(sandbox)).tell();
  }

  /**
   * Tells the story on a site whose window is closed, and throws at the first step that goes wrong.
   */
  public static void run(BridgedSite site, PrintStream out) {
    new SlurmDemoScenario(new DemoNarrator(out), site).tell();
  }

  private void tell() {
    day();
    night();
    morning();
    result();
  }

  private void day() {
    narrator.chapter("The cluster is full. One script has nightgrid run in front of its solver.");
    narrator.show(SCRIPT);
    squeue();
    narrator.confirm(
        slurm.show(water, "%T %P").equals("PENDING main"),
        "The job water waits behind an older one.");
  }

  private void night() {
    narrator.chapter("The window opens.");
    site.nightgrid().openWindow();
    slurm.await(
        water, "%T %P %k", "RUNNING nightgrid for-the-review .*on desktops.* [1-9]\\d*% done.*");
    squeue();
    List<String> hosts =
        ExampleJob.nodesOf(Objects.requireNonNull(site.dynaJobs().get(0).getStatus().attempt()));
    narrator.confirm(
        hosts.size() == 3, "It runs on " + String.join(", ", hosts) + ", under its own job id.");
    narrator.chapter("The window closes.");
    site.nightgrid().closeWindowIn(LocalOperator.SLOT.plusSeconds(1));
    slurm.await(water, "%T %P %k", "PENDING main .*handed back.*");
    squeue();
    var saved = Objects.requireNonNull(site.dynaJobs().get(0).getStatus().lastCheckpoint());
    narrator.say("It is back in the queue, with checkpoint %d.".formatted(saved.number()));
  }

  private void morning() {
    narrator.chapter("The cluster comes free.");
    slurm.run("scancel", dayShift);
    slurm.await(water, "%T %P", "RUNNING main");
    narrator.confirm(
        slurm.show(older, "%T").equals("PENDING"),
        "water starts on " + slurm.show(water, "%N") + ", ahead of the older job.");
    for (String job : List.of(water, older, report)) {
      narrator.confirm(
          slurm.awaitEnd(job).equals("COMPLETED|0:0"), slurm.show(job, "%j") + " has completed.");
    }
    narrator.say("$ sacct --duplicates");
    narrator.show(
        slurm.run(
            "sacct", "-DX", "--jobs=" + water, "--format=JobID,Partition,NodeList,State,ExitCode"));
  }

  private void result() {
    narrator.chapter("The result.");
    List<String> starts =
        UncheckedFiles.read(folder.resolve("slurm-" + water + ".out"))
            .lines()
            .filter(line -> line.matches("nightgrid: Attempt \\d+ starts.*"))
            .toList();
    narrator.show(String.join("\n", starts));
    narrator.confirm(
        starts.size() == 2 && starts.get(1).contains("on n1, n2, from checkpoint"),
        "The output file has both stays, and the second resumed from the checkpoint.");
    site.awaitNothingLeft();
    narrator.say("Running the same input straight through, under plain mpirun.");
    Path plain = site.folder("plain");
    site.shell(
            plain,
            "OMP_NUM_THREADS=1 mpirun --oversubscribe --bind-to none -np 3 gmx_mpi mdrun -deffnm md -reprod -s ../water/md.tpr")
        .orFail();
    narrator.confirm(
        UncheckedFiles.list(plain).stream()
            .allMatch(file -> Files.exists(folder.resolve(file.getFileName()))),
        "Each of its files is in the job's working directory too.");
    for (String file : List.of("md.gro", "md.trr", "md.xtc", "md.edr")) {
      narrator.confirm(
          Uncheck.get(() -> Files.mismatch(plain.resolve(file), folder.resolve(file))) < 0,
          "%s (%d bytes) and the unbroken run's: identical"
              .formatted(file, folder.resolve(file).toFile().length()));
    }
  }

  private void squeue() {
    narrator.say("$ squeue");
    narrator.show(slurm.run("squeue", "--sort=-p,i", "--format=%.3i %.9j %.9P %.8T %k"));
  }
}
