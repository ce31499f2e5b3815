package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.order.CommandOrder.BatchSystem.LSF;
import static io.nightgrid.protocol.order.CommandOrder.BatchSystem.SLURM;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.protocol.order.JobOrder.Submission;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a batch script and its tasks see, on hosts that share this machine's network. */
class ScriptEnvironmentIT {
  @TempDir Path base;
  @AutoClose private TestJob job;
  private final TestScript script = new TestScript();

  @BeforeEach
  void makeJob() throws Exception {
    job = new TestJob(base);
  }

  @Test
  void lsfScriptFromWindowsAndItsTasksHaveTheSubmittersContext() throws Exception {
    Path home = TestJob.open(base.resolve("home"));
    script.environment.addAll(
        List.of(
            "HOME=" + home, "USER=eng", "PART=T\u00fcr", "DISPLAY=:0", "LSB_JOBID=outer", "UID=7"));
    script.environment.add("BASH_FUNC_module%%=() { export LOADED=$2\n}");
    script.limits = Map.of("stack", 32L << 20, "nofile", -1L);
    job.submission =
        new Submission(
            "crash", Instant.now(), null, "027", 0, null, false, false, List.of(), List.of());
    job.postRun = List.of("sh", "-c", "echo \"$USER\" >post");
    String text =
        """
        \u00ef\u00bb\u00bf#!/bin/bash -l
        # gr\u00f6ber
        module load steel
        echo "$USER $PART [$DISPLAY] $LSB_JOBID: $LSB_HOSTS: $LSB_MCPU_HOSTS: $(wc -l <$LSB_DJOB_HOSTFILE)"
        blaunch ws-1 'echo $HOSTNAME $LOADED $PART $(umask) $(ulimit -s); module load x; echo $LOADED; test -d $TMPDIR'
        blaunch echo '$HOSTNAME' | sort | uniq -c | xargs
        seq 50000 | blaunch ws-1 cat | tail -n 1
        printf 'ws-0\\nws-1\\n' | while read -r host; do blaunch -n $host 'exit 3'; echo "$host $?"; done
        blaunch ws-9 true 2>&1 | grep -c ws-9
        blaunch ws-1 'trap "echo saved; exit 5" TERM; touch up; while :; do sleep 0.1; done 2>/dev/null' &
        until [ -e up ]; do sleep 0.1; done; kill $!; wait $!; echo "status $?"
        cp script "$HOME/kept"
        """;
    script.submit(job, LSF, text.replace("\n", "\r\n"));

    String message = job.start(1, 2).get(0).awaitEnd(FINISHED).message();

    assertThat(TestScript.outputOf(job))
        .containsExactly(
            "eng T\u00fcr [] impact: ws-0 ws-1 ws-1: ws-0 1 ws-1 2: 3",
            "ws-1 steel T\u00fcr 0027 32768",
            "x",
            "1 ws-0 2 ws-1",
            "50000",
            "ws-0 3",
            "ws-1 3",
            "3",
            "saved",
            "status 5");
    assertThat(message).contains("The limit on open files is");
    assertThat(home.resolve("kept")).exists();
    assertThat(job.folder.resolve("post")).hasContent("eng");
    assertThat(Files.getAttribute(job.folder.resolve("out"), "unix:mode")).isEqualTo(0100640);
  }

  @Test
  void slurmScriptRunsStepsOnItsHostsAndEachWaitsForFreeCores() throws Exception {
    script.submit(
        job,
        SLURM,
        """
        #!/bin/bash
        echo $SLURM_JOB_ID $SLURM_NTASKS $SLURM_TASKS_PER_NODE $(scontrol show hostnames $SLURM_JOB_NODELIST)
        srun -l sh -c 'echo $SLURMD_NODENAME $SLURM_LOCALID' | sort
        srun --mpi=none --ntasks-per-node 1 -o task-%t sh -c 'echo $SLURMD_NODENAME; exit $SLURM_PROCID'
        echo $? $(cat task-*)
        for n in 1 2 3 4; do
          srun -n1 --exclusive sh -c 'echo $SLURMD_NODENAME >>begun; until [ -e go ]; do sleep 0.1; done' &
        done
        until [ "$(cat begun 2>/dev/null | wc -l)" -ge 3 ]; do sleep 0.1; done
        srun --overlap -n1 sort begun | xargs; touch go; wait; wc -l <begun
        srun -n 4 true; srun --multi-prog x; exit
        """);

    assertThat(job.start(1, 2).get(0).awaitEnd(FAILED).message()).doesNotContain("--multi-prog");

    assertThat(TestScript.outputOf(job))
        .startsWith(
            "impact 3 1,2 ws-0 ws-1",
            "0: ws-0 0",
            "1: ws-1 0",
            "2: ws-1 1",
            "1 ws-0 ws-1",
            "ws-0 ws-1 ws-1",
            "4")
        .anyMatch(line -> line.startsWith("srun: error: 4 tasks don't fit"))
        .anyMatch(line -> line.contains("--multi-prog"));
  }

  @Test
  void killedAttemptsOutputIsKeptAndAScriptThatRunsOnceIsNotStartedAgain() throws Exception {
    job.write("out", "of an older job\n");
    script.submit(
        job, LSF, "echo attempt $NIGHTGRID_ATTEMPT; [ $NIGHTGRID_ATTEMPT != 1 ] || sleep 3600");
    LauncherProcess first = job.start(1).get(0);
    await()
        .atMost(LauncherProcess.PATIENCE)
        .untilAsserted(() -> assertThat(job.folder.resolve("out")).hasContent("attempt 1"));
    assertThat(first.log()).doesNotContain("\nattempt 1");
    first.kill();

    job.submission =
        new Submission(
            "crash", Instant.now(), null, null, 0, null, true, false, List.of(), List.of());
    assertThat(job.start(1).get(0).awaitEnd(FAILED).message()).contains("may not be run twice");
    assertThat(job.folder.resolve("out")).hasContent("attempt 1");

    job.submission =
        new Submission(
            "crash", Instant.now(), null, null, 1, null, true, false, List.of(), List.of());
    job.start(1).get(0).awaitEnd(FINISHED);
    assertThat(job.folder.resolve("out")).hasContent("attempt 3");
    assertThat(job.folder.resolve("out.before-attempt-3")).hasContent("attempt 1");
  }
}
