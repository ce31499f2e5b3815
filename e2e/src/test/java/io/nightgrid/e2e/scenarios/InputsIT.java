package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.fixtures.LocalS3Server;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A job runs the inputs that were submitted, with its user's access, or says why not. */
@ExtendWith(SharedSiteExtension.class)
class InputsIT {
  private static final String SUBMIT = "kubectl nightgrid submit --solver shell --ranks 1 ";
  private static final boolean IS_ROOT = new UnixSystem().getUid() == 0;

  private ExampleSite site;
  private EngineerShell engineer;
  private Path home;

  @BeforeEach
  void logIn(ExampleSite shared) {
    site = shared;
    engineer = new EngineerShell(site.cluster());
    home = engineer.home();
    engineer.handOverToJobUser();
  }

  @AfterEach
  void leave() {
    engineer.close();
  }

  @Test
  void jobHasItsUsersGroupsWithinTheGrant() {
    assumeTrue(IS_ROOT, "Only root can give a process further groups.");
    engineer
        .type(
            """
            for model in granted other; do
              mkdir -p $model/data && echo 1 >$model/data/a && echo 100 >$model/data/b
              echo 'cat data/* | awk "{s+=\\$1} END {print s}" >sum' >$model/run.sh
              chmod -R g+rwX,o= $model && chmod g+s $model
            done
            chgrp -R %d granted && chgrp -R %d other
            """
                .formatted(LocalJobUser.PROJECT_GROUP, LocalJobUser.OTHER_GROUP))
        .orFail();

    assertRefused(SUBMIT + "other/run.sh", "group", "--grant-group 64001");
    type(SUBMIT + "granted/run.sh --wait").orFail();
    assertThat(home.resolve("granted/results/granted/sum")).hasContent("101");

    type(SUBMIT + "granted/run.sh --name applied --dry-run -o yaml >applied.yaml").orFail();
    engineer.type("chmod 600 granted/data/b").orFail();
    assertRefused(SUBMIT + "granted/run.sh", "granted/data/b", "can't read");
    type("kubectl apply -f applied.yaml").orFail();
    assertThat(job("applied").awaitPhase("Failed").message()).contains("granted/data/b");

    type(SUBMIT + "granted/run.sh --name part --dry-run --exclude b -o yaml | kubectl apply -f -")
        .orFail();
    job("part").awaitPhase("Succeeded");
    assertThat(home.resolve("granted/results/part/sum")).hasContent("1");
  }

  @Test
  void changeRestsTheJobUntilResumeAndRetryTakesACorrection() {
    type("""
         mkdir edited typo
         echo 'echo first >answer' >edited/run.sh
         echo 'exit 3' >typo/run.sh
         %1$s edited/run.sh --suspend
         %1$s edited/run.sh --suspend --name applied --dry-run -o yaml | kubectl apply -f -
         %1$s typo/run.sh
         """
            .formatted(SUBMIT))
        .orFail();
    job("typo").awaitPhase("Failed");
    // A job with no list can tell an edit only from the second after its creation.
    Instant created = Instant.parse(field("applied", ".metadata.creationTimestamp"));
    Poller.until("two seconds have passed", () -> Instant.now().isAfter(created.plusSeconds(2)));

    String resumed =
        type("""
             echo 'echo second >answer' | tee edited/run.sh >typo/run.sh
             kubectl nightgrid retry typo
             kubectl nightgrid resume edited applied
             """)
            .orFail();

    assertThat(resumed)
        .contains("Job typo takes the change to run.sh", "Job edited will be suspended");
    for (String name : List.of("edited", "applied")) {
      Poller.until(
          name + " is suspended", () -> field(name, ".status.reason").equals("InputChanged"));
      assertThat(job(name).status().message()).contains("run.sh has changed");
    }
    type("kubectl nightgrid resume edited applied").orFail();
    for (String result :
        List.of("typo/results/typo", "edited/results/edited", "edited/results/applied")) {
      job(Path.of(result).getFileName().toString()).awaitPhase("Succeeded");
      assertThat(home.resolve(result).resolve("answer")).hasContent("second");
    }
    assertThat(field("edited", ".spec.ttlSecondsAfterFinished")).isEqualTo("2592000");
    assertThat(field("applied", ".spec.ttlSecondsAfterFinished")).isEmpty();
  }

  @Test
  void onlyWhatTheJobNeedsReachesAHostThatSeesTheRightFolder() {
    String submitted =
        type("""
             mkdir .ssh Mail stale && touch .ssh/id_rsa Mail/inbox && truncate -s 64M mesh
             echo 'all=$(find . -type f ! -name "nightgrid*" | sort); echo $all $(du -m mesh) >seen' >run.sh
             cp run.sh stale
             %1$s stale/run.sh --suspend
             mv stale mounted && mkdir stale && cp mounted/run.sh stale
             kubectl patch dynajob stale --type=merge -p '{"spec": {"suspend": false}}'
             %1$s run.sh --name home --include mesh --wait
             """
                .formatted(SUBMIT))
            .orFail();

    assertThat(submitted).contains("Of the home folder", "2 files, 67,108,");
    assertThat(field("home", ".spec.requires.scratch")).isEqualTo("1Mi");
    assertThat(home.resolve("results/home/seen")).hasContent("./mesh ./run.sh 0 mesh");
    assertThat(job("stale").awaitEndOf(1).message()).contains("Mount the folder");
    assertThat(home.resolve("stale/results")).doesNotExist();
  }

  @Test
  void laterUploadToTheSameFolderRestsTheEarlierJob() {
    try (var store = new LocalS3Server(site.cluster().sandbox())) {
      var keys = new StringBuilder();
      LocalS3Server.CREDENTIALS.forEach(
          (key, value) -> keys.append(" --from-literal=").append(key).append("=").append(value));
      String submit =
          SUBMIT
              + "roof/run.sh --s3 s3://crash/inputs --s3-secret inputs --s3-endpoint "
              + store.endpoint();
      type("""
           create='kubectl --context admin -n crash create'
           $create secret generic inputs %1$s
           $create role inputs --verb get --resource secrets --resource-name inputs
           $create rolebinding inputs --role inputs --user engineer
           mkdir roof && echo './tool >answer' >roof/run.sh
           echo 'echo first' >roof/tool && chmod +x roof/tool
           %2$s --name first --suspend
           echo 'echo second' >roof/tool
           %2$s --name second
           kubectl nightgrid resume first
           """
              .formatted(keys, submit))
          .orFail();

      Poller.until(
          "first is suspended", () -> field("first", ".status.reason").equals("InputChanged"));
      type("kubectl nightgrid resume first").orFail();

      for (String name : List.of("first", "second")) {
        job(name).awaitPhase("Succeeded");
        assertThat(store.read("inputs/results/" + name + "/answer")).contains("second\n");
      }
    } finally {
      site.cluster()
          .kubectl()
          .run("delete", "secret,role,rolebinding", "inputs", "-n", "crash", "--ignore-not-found");
    }
  }

  /** Runs a script as the job's user, who is in a project's group and in one that isn't granted. */
  private ForegroundProcess.Result type(String script) {
    return engineer.typeAsJobUser(
        script, List.of(LocalJobUser.PROJECT_GROUP, LocalJobUser.OTHER_GROUP));
  }

  private void assertRefused(String command, String... words) {
    ForegroundProcess.Result result = type(command);
    assertThat(result.output()).contains(words);
    assertThat(result.exitCode()).as(result.output()).isEqualTo(1);
  }

  private ExampleJob job(String name) {
    return new ExampleJob(
        site.cluster(), YamlDocument.parse("{metadata: {name: %s}}".formatted(name)));
  }

  private String field(String name, String path) {
    return site.cluster()
        .kubectl()
        .run("get", "dynajob", name, "-n", "crash", "-o", "jsonpath={" + path + "}")
        .strip();
  }
}
