package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.order.CommandOrder.BatchSystem.LSF;
import static io.nightgrid.protocol.order.CommandOrder.BatchSystem.SLURM;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.protocol.order.GangOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Batch scripts that start MPI themselves, on hosts with a network and a name each. */
class ScriptMpiIT {
  private static final GangOrder.PortRange PORTS = new GangOrder.PortRange(31000, 31099);

  @TempDir Path base;
  @AutoClose private TestJob job;
  @AutoClose private NamespaceLan lan;
  private final TestScript script = new TestScript();

  @BeforeEach
  void separateHosts() throws Exception {
    assumeTrue(new UnixSystem().getUid() == 0, "Only root can give each host a network.");
    lan = new NamespaceLan(2);
    // MPI starts the ranks of a host that it knows for its own without a daemon.
    lan.run(0, "hostname ws-0");
    job = new TestJob(base);
    job.folder = TestJob.open(base.resolve("case"));
    job.mpiPorts = PORTS;
    job.address = NamespaceLan::address;
    job.prefix = lan::enter;
    script.environment.add("HOME=" + job.folder);
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5", "MPICH_ON_UCX"})
  void mpirunAndSrunSpanTheGangWithinTheRangeOfPorts(MpiBuild build) throws Exception {
    build.compileExchange(job.folder);
    job.env = build == MpiBuild.MPICH_ON_UCX ? build.env() : job.env;
    String bin = build.home() == null ? "/usr/bin" : build.home() + "/bin";
    script.environment.add("BASH_FUNC_module%%=() { PATH=" + bin + ":$PATH; export LOADED=$2\n}");
    script.submit(
        job,
        SLURM,
        """
        #!/bin/bash -e
        srun ./exchange | sort >by-srun
        module load mpi
        mpirun -np $SLURM_NTASKS bash -c 'echo $LOADED $(hostname) $(type -t module)' | sort >seen
        mpiexec ./exchange gate
        """);

    LauncherProcess leader = job.start(1, 2).get(0);
    await()
        .atMost(LauncherProcess.PATIENCE)
        .failFast(
            () -> assertThat(leader.log()).doesNotContain("FAILED", "INTERRUPTED", "FINISHED"))
        .until(
            () -> Files.exists(job.folder.resolve("out")) && TestScript.outputOf(job).size() >= 3);

    lan.assertListensOnlyWithin(PORTS);
    Files.createFile(job.folder.resolve("gate"));
    leader.awaitEnd(FINISHED);
    var connected =
        List.of(
            "rank 0 is connected on ws-0",
            "rank 1 is connected on desk-1",
            "rank 2 is connected on desk-1");
    assertThat(TestScript.outputOf(job)).hasSameElementsAs(connected);
    assertThat(Files.readAllLines(job.folder.resolve("by-srun"))).isEqualTo(connected);
    assertThat(Files.readAllLines(job.folder.resolve("seen")))
        .containsExactly("mpi desk-1 function", "mpi desk-1 function", "mpi ws-0 function");
  }

  @Test
  void lsfScriptStartsRanksByItsWrapperAndByItsHostFile() throws Exception {
    MpiBuild.OPEN_MPI_4.compileExchange(job.folder);
    script.submit(
        job,
        LSF,
        """
        #!/bin/sh -e
        mpirun.lsf ./exchange | grep -c desk-1
        /usr/bin/mpirun -hostfile $LSB_DJOB_HOSTFILE -np $LSB_DJOB_NUMPROC ./exchange | grep -c desk-1
        """);

    job.start(1, 2).get(0).awaitEnd(FINISHED);

    assertThat(TestScript.outputOf(job)).containsExactly("2", "2");
  }

  @Test
  @Tag("solvers")
  void openFoamScriptOnTwoHostsLeavesTheFieldsOfAPlainRun() throws Exception {
    String text =
        """
        #!/bin/bash -e
        export WM_PROJECT_DIR=/usr/share/openfoam
        cp -r /usr/share/doc/openfoam-examples/examples/incompressible/icoFoam/cavity/cavity/. .
        echo 'FoamFile { version 2.0; format ascii; class dictionary; object decomposeParDict; }
          numberOfSubdomains 2; method simple; coeffs { n (2 1 1); }' >system/decomposeParDict
        blockMesh
        decomposePar
        mpirun -np 2 icoFoam -parallel
        reconstructPar
        """;
    script.submit(job, LSF, text);

    job.start(1, 1).get(0).awaitEnd(FINISHED);

    Path plain = Files.createDirectory(base.resolve("plain"));
    String asRoot =
        "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1";
    lan.run(0, "cd '%s'; %s ../case/script".formatted(plain, asRoot));
    assertThat(job.folder.resolve("out")).content().contains("(ws-0 1)", "(desk-1 1)");
    for (String field : List.of("0.1/U", "0.5/U", "0.5/p")) {
      assertThat(job.folder.resolve(field)).hasSameBinaryContentAs(plain.resolve(field));
    }
  }
}
