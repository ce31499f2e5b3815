package io.nightgrid.e2e.scenarios;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import io.fabric8.kubernetes.api.model.Secret;
import io.nightgrid.api.names.EnvironmentSecrets;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Batch scripts, as an engineer submits them from a folder that is open to a project group. */
@ExtendWith(SharedSiteExtension.class)
class BatchScriptIT {
  private static final String PREPARE =
      """
      #!/bin/bash
      #SBATCH --job-name=Mesh --ntasks=1 --time=5
      echo "mesh of $SLURM_JOB_ID" >mesh
      """;
  private static final String SOLVE =
      """
      #!/bin/bash
      #BSUB -J solve -n 2 -R span[ptile=1] -W 5 -o solve.out
      #BSUB -w "done(Mesh)"
      echo "solving the $(cat mesh)"
      mpirun sh -c 'echo "rank $OMPI_COMM_WORLD_RANK in $TMPDIR"' | sort >ranks
      touch solving
      until [ -e go ]; do sleep 0.2; done
      echo solved
      """;
  private static final String LOADS =
      """
      #!/bin/bash
      #SBATCH --job-name=load --array=1-3%1 --time=5 --output=load-%a.out
      echo "$SLURM_ARRAY_TASK_ID" >>started
      until [ -e go ]; do sleep 0.2; done
      echo "load $SLURM_ARRAY_TASK_ID of $SLURM_ARRAY_JOB_ID" >load-$SLURM_ARRAY_TASK_ID
      """;
  private static final String INHERITS =
      """
      #!/bin/bash
      #BSUB -J inherits -n4
      #BSUB -Rspan[ptile=2]
      #BSUB -a openmpi
      #BSUB -q normal -W 5 -M 400GB
      #BSUB -R "rusage[mem=100]"
      #BSUB -o .
      # An 8-bit comment: @
      module load solver
      printf '%s' "$LICENSE" >"$HOME/license"
      set -- $LSB_HOSTS
      echo "slots=$# stack=$(ulimit -s) files=$(ulimit -n) umask=$(umask) locale=$LC_ALL"
      blaunch -z "$1 $4" 'echo "blaunch sees $SITE"'
      """;
  private static final String NARROWED =
      """
      #!/bin/bash
      #SBATCH --ntasks=2 --time=5 --export=SITE
      srun sh -c 'echo "task $SLURM_PROCID sees $SITE and ${LICENSE-no licence}"'
      """;

  private ExampleSite site;
  private EngineerShell engineer;
  private Path project;

  @BeforeEach
  void makeAProjectFolder(ExampleSite shared) {
    site = shared;
    engineer = new EngineerShell(site.cluster());
    engineer.handOverToJobUser();
    project = site.cluster().sandbox().publicFolder("project-" + UUID.randomUUID());
    // Only root can put the engineer in a further group.
    if (LocalJobUser.current().user() != new UnixSystem().getUid()) {
      engineer
          .type("chgrp %d %s && chmod 2770 %2$s".formatted(LocalJobUser.PROJECT_GROUP, project))
          .orFail();
    }
    site.openWindow();
  }

  @AfterEach
  void leave() {
    site.cluster().desktops().forEach(host -> host.terminal().backdateLastInput());
    engineer.close();
  }

  @Test
  void chainAndArrayRunAcrossAnOwnersReturn() throws IOException {
    Map.of("mesh.sh", PREPARE, "solve.lsf", SOLVE, "loads", LOADS)
        .forEach((name, text) -> UncheckedFiles.writePublic(project.resolve(name), text));
    type(
        """
        submit mesh.sh --suspend
        solve=$(submit solve.lsf --parsable)
        loads=$(submit loads --parsable)
        echo 'cat mesh load-? >summary' >post.sh
        submit post.sh --name post --solver shell --ranks 1 --run-time 5m --after "$solve,$loads"
        """);
    job("solve").awaitWaiting("mesh");
    type("kubectl nightgrid resume mesh");
    Poller.until(
        "both scripts run",
        () -> Files.exists(project.resolve("solving")) && Files.exists(project.resolve("started")));
    try (var logs = engineer.start("kubectl nightgrid logs -f solve")) {
      assertThat(logs.awaitOutput("solving the mesh of mesh")).contains("solving the mesh of mesh");
    }
    assertThat(project.resolve("started")).content().hasLineCount(1);
    String first = "load-" + UncheckedFiles.read(project.resolve("started")).strip();
    assertThat(type("kubectl nightgrid why load")).contains("3 jobs (2 pending, 1 running)");

    List<String> solving = ExampleJob.nodesOf(job("solve").awaitRunning(1));
    assertThat(project.resolve("ranks")).content().contains(solving).hasLineCount(2);
    Stream.of(solving.get(1), ExampleJob.nodesOf(job(first).awaitRunning(1)).get(0))
        .forEach(host -> site.cluster().host(host).terminal().type("echo back"));
    assertThat(List.of(job("solve"), job(first)))
        .allSatisfy(each -> assertThat(each.awaitEndOf(1).reason()).isEqualTo("OwnerReturned"));
    UncheckedFiles.writePublic(project.resolve("go"), "");

    job("post").awaitPhase("Succeeded");
    assertThat(project.resolve("results/post/summary"))
        .hasContent("mesh of mesh\nload 1 of load\nload 2 of load\nload 3 of load");
    assertThat(project.resolve("solve.out"))
        .content()
        .containsSubsequence("solving the", "solving the", "solved");
    assertThat(environmentSecrets()).hasSize(3);
    type("kubectl delete dynajob mesh solve load-1 load-2");
    Poller.until("only the array's Secret is left", () -> environmentSecrets().size() == 1);
    type("kubectl delete dynajob load-3");
    Poller.until("that has gone too", () -> environmentSecrets().isEmpty());
  }

  @Test
  void scriptSeesWhatItWouldUnderItsBatchSystem() throws IOException {
    String padding = ("#" + " ".repeat(98) + "\n").repeat(10_000);
    Files.writeString(
        project.resolve("inherits"), INHERITS.replace('@', '\u00fc') + padding, ISO_8859_1);
    UncheckedFiles.setPermissions(project.resolve("inherits"), "rw-r--r--");
    UncheckedFiles.writePublic(project.resolve("narrowed.sh"), NARROWED);

    String printed =
        type(
            """
            module() { echo "module $*"; }
            export -f module
            export LICENSE=$'27000@t\\xfcr\\n' SITE=plant
            ulimit -S -s 20000 -n 900
            umask 027
            submit inherits
            submit narrowed.sh
            kubectl get dynajobs -o yaml
            kubectl get secrets || true
            """);

    assertThat(printed)
        .contains("-a \"openmpi\"", "no JobQueue normal", "secrets is forbidden")
        .doesNotContain("27000");
    job("inherits").awaitPhase("Succeeded");
    assertThat(Files.readString(engineer.home().resolve("license"), ISO_8859_1))
        .isEqualTo("27000@t\u00fcr\n");
    assertThat(project.resolve("inherits.out"))
        .hasContent(
            "module load solver\nslots=4 stack=20000 files=900 umask=0027 locale=C\nblaunch sees plant\nblaunch sees plant");
    job("narrowed").awaitPhase("Succeeded");
    assertThat(Files.readAllLines(project.resolve("slurm-narrowed.out")))
        .containsExactlyInAnyOrder(
            "task 0 sees plant and no licence", "task 1 sees plant and no licence");
  }

  private String type(String lines) {
    String start =
        "cd %s\nsubmit() { kubectl nightgrid submit --hosts desktops \"$@\"; }\n"
            .formatted(project);
    return engineer.typeAsJobUser(start + lines, List.of(LocalJobUser.PROJECT_GROUP)).orFail();
  }

  private ExampleJob job(String name) {
    return new ExampleJob(site.cluster(), YamlDocument.parse("metadata: {name: " + name + "}"));
  }

  private List<Secret> environmentSecrets() {
    var secrets = site.cluster().client().secrets().inNamespace(ExampleSite.NAMESPACE);
    return secrets.withField("type", EnvironmentSecrets.TYPE).list().getItems();
  }
}
