package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A results folder has one owner, and every output comes back as a plain run would leave it. */
@ExtendWith(SharedSiteExtension.class)
class ResultsIT {
  private static final String SUBMIT = "kubectl nightgrid submit --solver shell --ranks 1";

  private static final String OUTPUTS =
      """
      latin=$(printf 'T\\374r')
      mkdir "$latin" empty && echo 1 >"$latin/$latin" && echo 2 >plain
      echo 3 >secret && chmod 600 secret
      echo 4 >tool && chmod +x tool
      echo 5 >locked && mkdir vault && echo 6 >vault/key && chmod 0 locked vault
      ln -s plain latest
      mkdir "$TMPDIR/big" && ln -s "$TMPDIR/big" big && echo 7 >big/frame
      """;

  private ExampleSite site;
  private EngineerShell engineer;
  private Path home;

  @BeforeEach
  void logIn(ExampleSite shared) {
    site = shared;
    engineer = new EngineerShell(site.cluster());
    home = engineer.home();
    assumeTrue(new UnixSystem().getUid() == 0, "Only root can act as two users, in a group.");
    engineer.handOverToJobUser();
  }

  @AfterEach
  void leave() {
    engineer.close();
    site.cluster().kubectl().run("delete", "dynajobs", "--all", "-n", "results");
  }

  @Test
  void resultsAreThoseOfTheJobThatFetchMeansAndEarlierOnesAreKept() {
    site.cluster()
        .kubectl()
        .attempt(
            """
            {apiVersion: v1, kind: Namespace, metadata: {name: results, annotations:
              {nightgrid.io/users: "%d", nightgrid.io/groups: "%d"}}}"""
                .formatted(LocalJobUser.current().user(), LocalJobUser.current().group()),
            "apply",
            "--filename=-")
        .orFail();
    type(
        """
        mkdir typo door team && chgrp %2$d team && chmod 2770 team
        echo 'echo wrong >answer; touch "$NIGHTGRID_JOB_DIR.began"; sleep 3600' >typo/run.sh
        echo 'echo "$1" >answer' | tee door/run.sh >team/run.sh
        %1$s typo/run.sh
        %1$s door/run.sh -- first
        %1$s team/run.sh -- colleague
        """
            .formatted(SUBMIT, LocalJobUser.PROJECT_GROUP));
    job("door").awaitPhase("Succeeded");
    job("team").awaitPhase("Succeeded");
    Poller.until("the job with the typo runs", () -> Files.exists(home.resolve("typo.began")));
    engineer.type("chown -R 4242 team/results team/.nightgrid").orFail();

    type(
        """
        cp -r door copy
        kubectl delete dynajob typo team
        echo 'echo right >answer' >typo/run.sh
        %1$s typo/run.sh --name typo
        %1$s team/run.sh --name team -- mine
        %1$s door/run.sh --name door --context admin -n results --wait -- second
        kubectl nightgrid fetch door --to first
        kubectl nightgrid fetch door --context admin -n results --to second
        kubectl delete dynajob door
        %1$s copy/run.sh --name door --wait -- copied
        """
            .formatted(SUBMIT));
    job("typo").awaitPhase("Succeeded");
    job("team").awaitPhase("Succeeded");
    Poller.until(
        "the deleted job has published",
        () -> engineer.type("cat typo/results/typo.job-*/answer").output().contains("wrong"));

    assertThat(type("cat first/answer second/answer door/results/door/answer").lines())
        .containsExactly("first", "second", "second");
    assertThat(type("cat typo/results/typo/answer").lines()).containsExactly("right");
    assertThat(type("cat copy/results/door/answer copy/results/door.job-*/answer").lines())
        .containsExactly("copied", "first");
    assertThat(type("cat team/results/team/answer team/results/team.job-*/answer").lines())
        .containsExactly("mine", "colleague");
  }

  @Test
  void outputsKeepTheirNamesModesAndGroupAndNoneIsLost() {
    engineer
        .type(
            """
            mkdir private team guest crowded && chown %d private team guest crowded
            chgrp %d team && chmod 2770 team
            chgrp 64002 guest && chmod 2777 guest
            """
                .formatted(LocalJobUser.current().user(), LocalJobUser.PROJECT_GROUP))
        .orFail();
    UncheckedFiles.setPermissions(
        UncheckedFiles.write(home.resolve("outputs"), OUTPUTS), "rw-r--r--");
    type(
        """
        tee private/run.sh team/run.sh guest/run.sh <outputs
        echo 'echo 42 >answer; mkdir frames; cd frames; seq 50001 | xargs touch' >crowded/run.sh
        (umask 077; %1$s private/run.sh)
        (umask 007; %1$s team/run.sh; %1$s guest/run.sh)
        %1$s crowded/run.sh
        """
            .formatted(SUBMIT));
    List.of("private", "team", "guest").forEach(name -> job(name).awaitPhase("Succeeded"));
    type("kubectl nightgrid fetch team --to fetched");

    assertThat(modes("private/results/private", ". plain tool empty")).isEqualTo("700 600 700 700");
    assertThat(modes("private/results/private", "nightgrid.log .nightgrid-results.json"))
        .as("the files that the launcher writes")
        .isEqualTo("600 600");
    for (String folder : List.of("team/results/team", "guest/results/guest")) {
      assertThat(modes(folder, ". T* T*/* plain secret tool empty locked"))
          .isEqualTo("2770 2770 660 660 600 770 2770 400");
    }
    assertThat(type("stat -c %g team/results/team/T*/* guest/results/guest/T*/*").lines())
        .containsExactly("" + LocalJobUser.PROJECT_GROUP, "64002");
    assertThat(modes("fetched", "T* plain secret tool empty")).isEqualTo("770 660 600 770 770");
    assertThat(type("cd fetched; cat $'T\\374r/T\\374r' latest locked vault/key big/frame").lines())
        .containsExactly("1", "2", "5", "6", "7");
    assertThat(home.resolve("fetched/latest")).isSymbolicLink();

    assertThat(job("crowded").awaitPhase("Failed").message()).contains("nightgrid-overflow.tar");
    assertThat(job("crowded").history()).hasSize(1);
    assertThat(
            type("cd crowded/results/crowded; cat answer; tar tf *.tar | grep -c '[0-9]'").lines())
        .containsExactly("42", "50001");
  }

  private String modes(String folder, String names) {
    return type("cd %s; echo $(stat -c %%a %s)".formatted(folder, names)).strip();
  }

  /** Runs a script as the job's user, who is in a project's group, and returns what it prints. */
  private String type(String script) {
    return engineer.typeAsJobUser(script, List.of(LocalJobUser.PROJECT_GROUP)).orFail();
  }

  private ExampleJob job(String name) {
    return new ExampleJob(
        site.cluster(), YamlDocument.parse("{metadata: {name: %s}}".formatted(name)));
  }
}
