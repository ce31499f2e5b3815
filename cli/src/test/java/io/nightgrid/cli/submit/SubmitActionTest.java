package io.nightgrid.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.nightgrid.cli.CommandResult;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.kubectl.ApiJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dry runs, which need no cluster. */
class SubmitActionTest {
  private static final String DECK = "*KEYWORD\n*CONTROL_TERMINATION\n0.12\n*END\n";

  @TempDir Path root;

  @Test
  void deckAloneGivesAWholeManifest() throws IOException {
    Path deck = write("Front Offset_B/main.k", DECK);

    CommandResult run = CommandResult.of("submit", "--dry-run", deck, "-o", "yaml");

    JsonNode job = new YAMLMapper().readTree(run.out());
    assertThat(job.path("metadata")).hasToString("{\"name\":\"front-offset-b\"}");
    assertThat(job.at("/spec/storage/path").asText()).isEqualTo(deck.getParent().toString());
    assertThat(job.at("/spec/input").asText()).isEqualTo("main.k");
    assertThat(job.at("/spec/runAs/user").asInt()).isPositive();
    assertThat(job.at("/spec/runAs/group").asInt()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/", "/."})
  void folderOfACaseIsTheInputAndTheJobsFolder(String ending) throws IOException {
    write("cavity.v2/system/controlDict", "");

    JsonNode job = json(root + "/cavity.v2" + ending, "--solver=openfoam");

    assertThat(job.at("/metadata/name").asText()).isEqualTo("cavity.v2");
    assertThat(job.at("/spec/storage/path").asText()).isEqualTo(root + "/cavity.v2");
    assertThat(job.at("/spec/input").asText()).isEqualTo(".");
  }

  @Test
  void sweepTakesTheFoldersOfCases() throws IOException {
    write("re0.5/system/controlDict", "");
    write("re0.7/system/controlDict", "");

    JsonNode jobs = json("--each", root + "/re*/", "--name=duct", "--folder", root).path("items");

    assertThat(jobs)
        .map(job -> job.at("/metadata/name").asText() + " " + job.at("/spec/input").asText())
        .containsExactly("duct-re0.5 re0.5/", "duct-re0.7 re0.7/");
  }

  @Test
  void signalMakesAJobOneThatSavesItself() throws IOException {
    Path script = write("job.lsf", "#BSUB -n 1\ndate\n");

    assertThat(json(script, "--checkpoint-signal=sigusr1").at("/spec/checkpoint"))
        .hasToString("{\"mode\":\"Self\",\"signal\":\"USR1\"}");
  }

  @Test
  void jobThatCannotCheckpointIsToldWhereItRuns() throws IOException {
    CommandResult run =
        CommandResult.of("submit", write("a/main.k", DECK), "--dry-run", "--checkpoint=none");

    assertThat(run.err()).contains("can't checkpoint", "dedicated hosts", "within one window");
  }

  @Test
  void manifestForGitHasNoTimeToLive() throws IOException {
    assertThat(json(write("a/main.k", DECK)).path("spec").has("ttlSecondsAfterFinished")).isFalse();
  }

  @Test
  void emptyNamespaceLeavesTheChoiceToTheContext() throws IOException {
    JsonNode job = json(write("a/main.k", DECK), "-n", "");

    assertThat(job.path("metadata").has("namespace")).isFalse();
  }

  @Test
  void optionsAreTakenAsPeopleTypeThemAndTextStaysText() throws IOException {
    String hostile = "$(rm x)\n\u001b[2J\": {a: 1} # '";

    CommandResult run =
        CommandResult.of(
            "-n",
            "crash",
            "submit",
            write("a/main.k", DECK),
            "--dry-run=client",
            "-oyaml",
            "--run-time=1H 30M",
            "--memory-per-rank=2gib",
            "--hosts=desktops",
            "--env=A=b=c",
            "--post-run",
            hostile,
            "--",
            "-var",
            "--",
            "no",
            hostile);

    JsonNode job = new YAMLMapper().readTree(run.out());
    assertThat(run.out()).doesNotContain("\u001b");
    assertThat(job.at("/metadata/namespace").asText()).isEqualTo("crash");
    assertThat(job.at("/spec/args"))
        .map(JsonNode::textValue)
        .containsExactly("-var", "--", "no", hostile);
    assertThat(job.at("/spec/postRun/2").asText()).isEqualTo(hostile);
    assertThat(job.at("/spec/runTime").asText()).isEqualTo("1h30m");
    assertThat(job.at("/spec/requires/memoryPerRank").asText()).isEqualTo("2Gi");
    assertThat(job.at("/spec/placement/hosts").asText()).isEqualTo("Desktops");
    assertThat(job.at("/spec/env/0/value").asText()).isEqualTo("b=c");
  }

  @ParameterizedTest
  @CsvSource({
    "--run-time=1:30, 1h30m",
    "--run-time=0m, 1h30m",
    "--memory-per-rank=2000, 2Gi",
    "--checkpoint-signal=KILL, USR1",
    "--group=no-such-group, that id prints",
    "--exclude=[a, d3plot",
    "--ranks=0, from 1 to 4096",
    "--user=0, from 1 to",
    "--labels=a=b c, letters and digits",
    "--max-running=2, Add --each",
    "--vary=T, T=300",
    "'--vary=T=1,1', twice",
    "--array=5-1, 1-50",
    "--after=, a job's name",
    "--after=mesh:ok, :success",
    "--begin=soon, 18:00",
    "--s3=s3://crash/a, --s3-secret",
    "memory=400m, after --"
  })
  void invalidOptionIsRefusedWithARemedy(String option, String remedy) throws IOException {
    CommandResult run = CommandResult.of("submit", write("a/main.k", DECK), "--dry-run", option);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains(remedy);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void sweepHasOneLabelAndAJobForEachMatch() throws IOException {
    for (String variant : List.of("v1", "v 2", ".v3", "w4")) {
      write("Door [B]/" + variant + "/main.k", DECK);
    }

    JsonNode items = json("--each", root + "/Door [B]/*v*/main.k", "--max-running=1").path("items");

    assertThat(items)
        .map(job -> job.at("/metadata/name").asText())
        .containsExactly("door-b-v-2", "door-b-v1");
    assertThat(items)
        .allSatisfy(
            job -> {
              assertThat(job.at("/metadata/labels"))
                  .hasToString("{\"nightgrid.io/sweep\":\"door-b\"}");
              assertThat(job.at("/spec/sweep"))
                  .hasToString("{\"name\":\"door-b\",\"size\":2,\"maxRunning\":1}");
            });
  }

  @Test
  void oneFaultyDeckHoldsBackTheWholeSweep() throws IOException {
    Path good = write("v1/main.k", DECK);
    Path bad = write("v2/main.k", "*KEYWORD\n*INCLUDE\nsteel.k\n");

    CommandResult run = CommandResult.of("submit", "--each", good, bad, "--dry-run");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("v2/main.k:3", "steel.k", "Correct 1 of the 2 decks");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void pfileThatTheArgumentsNameIsChecked() throws IOException {
    write("a/fast.pfile", "general { nodump }\n");

    CommandResult run =
        CommandResult.of("submit", write("a/main.k", DECK), "--dry-run", "--", "p=fast.pfile");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("fast.pfile:1");
  }

  @Test
  void uploadMustHoldEveryInclude() throws IOException {
    write("common/steel.k", "*MAT\n");
    Path deck = write("run/main.k", "*KEYWORD\n*INCLUDE\n../common/steel.k\n" + DECK);

    CommandResult run =
        CommandResult.of("submit", deck, "--dry-run", "--s3=s3://crash/a/", "--s3-secret=keys");
    JsonNode spec =
        json(deck, "--s3=s3://crash/a/", "--s3-secret=keys", "--folder", root).path("spec");

    assertThat(run.err()).contains("Add: --folder " + root.toRealPath());
    assertThat(spec.at("/storage/s3/url").asText()).isEqualTo("s3://crash/a");
    assertThat(spec.path("input").asText()).isEqualTo("run/main.k");
  }

  @Test
  void uploadIsRefusedForAnAbsoluteInclude() throws IOException {
    Path steel = write("run/steel.k", "*MAT\n");
    Path deck = write("run/main.k", "*KEYWORD\n*INCLUDE\n" + steel + "\n" + DECK);

    CommandResult run =
        CommandResult.of("submit", deck, "--dry-run", "--s3=s3://crash/a", "--s3-secret=keys");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("steel.k by an absolute name", "relative path");
  }

  @Test
  void jobShowsWhatGoesAndAsksForThatMuchScratch() throws IOException {
    Path script = write("a/run.sh", "x".repeat(3 << 20));
    write("a/data", "1");
    write("a/.cache/big", "x".repeat(3 << 20));

    assertThat(CommandResult.of("submit", script, "--dry-run").err())
        .contains("2 files, 3,145,729 bytes", "not copied: .cache");
    assertThat(json(script).at("/spec/requires/scratch").asText()).isEqualTo("4Mi");
    assertThat(json(script, "--include=.cache/", "--exclude=da*").path("spec").toString())
        .contains("\"include\":[\".cache\"]", "\"exclude\":[\"da*\"]");
    assertThat(
            json(script, "--include=.cache/", "--scratch=5M").at("/spec/requires/scratch").asText())
        .isEqualTo("7Mi");
    assertThat(json(script, "--scratch=1.5G").at("/spec/requires/scratch").asText())
        .isEqualTo("1.5G");
    assertThat(root.resolve("a/.nightgrid")).doesNotExist();
  }

  @Test
  void deckOfASweepGoesWithoutTheOthers() throws IOException {
    write("a/left.k", DECK);
    write("a/right.k", DECK);

    assertThat(CommandResult.of("submit", "--each", root + "/a/*.k", "--dry-run").err())
        .contains("up to 1 file,");
  }

  @Test
  void groupIsTakenByName() throws IOException {
    String[] daemon =
        Files.readAllLines(Path.of("/etc/group")).stream()
            .filter(line -> line.startsWith("daemon:"))
            .findFirst()
            .orElseThrow()
            .split(":", -1);

    JsonNode spec = json(write("a/main.k", DECK), "--group=daemon").path("spec");

    assertThat(spec.at("/runAs/group").asText()).isEqualTo(daemon[2]);
    assertThat(spec.path("umask").asText()).matches("[0-7]{3}");
  }

  @Test
  void variableIsTakenFromASecret() throws IOException {
    assertThat(json(write("a/main.k", DECK), "--secret-env=TOKEN=portal/key").at("/spec/secretEnv"))
        .hasToString("[{\"name\":\"TOKEN\",\"secretName\":\"portal\",\"key\":\"key\"}]");
  }

  @Test
  void orderThatNoPodCouldCarryIsRefused() throws IOException {
    CommandResult run =
        CommandResult.of("submit", write("a/main.k", DECK), "--dry-run", "--", "車".repeat(40_000));

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("together they may take", "into a file");
  }

  @Test
  void dotsAfterALinkGoWhereTheSystemTakesThem() throws IOException {
    Path deck = write("real/main.k", DECK);
    write("main.k", DECK);
    Files.createSymbolicLink(root.resolve("link"), Files.createDirectory(root.resolve("real/sub")));

    assertThat(json(root + "/link/../main.k").at("/spec/storage/path").asText())
        .isEqualTo(deck.getParent().toRealPath().toString());
  }

  @Test
  void restartNamesItsDeckWithinTheFolder() throws IOException {
    Path longer = write("a/more/longer.k", DECK);

    JsonNode job =
        json(write("a/main.k", DECK), "--restart-from=Side_Pole", "--restart-deck", longer);

    assertThat(job.at("/metadata/name").asText()).isEqualTo("side-pole-restart");
    assertThat(job.at("/spec/restartFrom"))
        .hasToString("{\"jobName\":\"side-pole\",\"deck\":\"more/longer.k\"}");
  }

  @Test
  void commandLineWinsOverBsubLines() throws IOException {
    Path script =
        write("job.lsf", "#!/bin/sh\n#BSUB -J Roof_Crush\n#BSUB -n 4\n#BSUB -q long\ndate\n");

    JsonNode job = json(script, "--ranks=2");

    assertThat(job.at("/metadata/name").asText()).isEqualTo("roof-crush");
    assertThat(job.at("/spec/ranks").asInt()).isEqualTo(2);
    assertThat(job.at("/spec/queueName").asText()).isEqualTo("long");
  }

  @Test
  void scriptKeepsItsOneHostAndThatHostsMemoryWithOtherRanks() throws IOException {
    Path script = write("job.lsf", "#BSUB -n 4 -R \"select[mem>8G] span[hosts=1]\"\ndate\n");

    JsonNode spec = json(script, "--ranks=8").path("spec");

    assertThat(spec.at("/placement/ranksPerHost").asInt()).isEqualTo(8);
    assertThat(spec.at("/requires/memoryPerRank").asText()).isEqualTo("1Gi");
  }

  @ParameterizedTest
  @CsvSource({"t1.5_mm, t1.5-mm", "Stoß, stoss"})
  void scriptsJobIsNamedAsOtherVerbsReadItsName(String given, String name) throws IOException {
    Path script = write("job.lsf", "#BSUB -J " + given + "\ndate\n");

    assertThat(json(script).at("/metadata/name").asText()).isEqualTo(name);
  }

  @Test
  void scriptIsRefusedBeforeItsFolderIsUploaded() throws IOException {
    Path script = write("job.lsf", "#BSUB -n 1\ndate\n");

    CommandResult run =
        CommandResult.of("submit", script, "--dry-run", "--s3=s3://crash/a", "--s3-secret=keys");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("job.lsf is a batch script", "Leave --s3 out");
  }

  /** Options are written into the manifest by name, so this is what notices a renamed field. */
  @Test
  void everyFieldThatSubmitWritesIsOneOfTheApiType() throws IOException {
    Path deck = write("a/main.k", DECK);
    String options =
        "--solver=s --ranks=2 --queue=q --run-time=1h --memory-per-rank=1Gi --scratch=1Gi --hosts=any"
            + " --checkpoint-every=1m --checkpoint-signal=INT --post-run=x --env=A=b --secret-env=B=a/b --suspend"
            + " --keep --s3=s3://crash/a --s3-secret=k --s3-region=r --s3-endpoint=https://s3.example.com"
            + " --after=mesh:any --begin=18:00 --max-running=1 --each %s -- x";
    JsonNode job = json((Object[]) options.formatted(deck).split(" ")).at("/items/0");

    JsonNode bound = ApiJson.toTree(DynaJobView.of(job).spec());

    assertThat(job.path("spec").size()).isGreaterThan(15);
    assertHasEveryField(bound, job.path("spec"));
  }

  private static void assertHasEveryField(JsonNode bound, JsonNode written) {
    written.forEachEntry(
        (field, value) -> {
          assertThat(bound.has(field)).as(field).isTrue();
          assertHasEveryField(bound.get(field), value);
        });
  }

  private static JsonNode json(Object... arguments) {
    var all = new ArrayList<Object>(List.of("submit", "--dry-run", "-o", "json"));
    all.addAll(List.of(arguments));
    CommandResult run = CommandResult.of(all.toArray());
    assertThat(run.exit()).as(run.err()).isZero();
    return ApiJson.read(run.out());
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }
}
