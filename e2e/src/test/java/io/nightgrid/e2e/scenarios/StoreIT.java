package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The store keeps a job's last good work through faults, and stays bounded. */
@ExtendWith(SharedSiteExtension.class)
class StoreIT {
  /** Notes each attempt in a file, which is its saved state too, and ends as its gate says. */
  private static final String COUNTER =
      """
      trap 'exit 0' TERM
      echo "$NIGHTGRID_ATTEMPT" >>attempts.txt
      touch "$NIGHTGRID_JOB_DIR/up-$NIGHTGRID_ATTEMPT"
      until [ -s "$NIGHTGRID_JOB_DIR.exit" ]; do sleep 0.3; done
      exit "$(cat "$NIGHTGRID_JOB_DIR.exit")"
      """;

  private static final String FLOOD =
      "echo first; yes \"$(printf '%04000d' 0)\" | head -n 20000; echo last";

  private ExampleSite site;
  private EngineerShell engineer;

  @BeforeEach
  void logIn(ExampleSite site) {
    this.site = site;
    engineer = new EngineerShell(site.cluster());
    engineer.type("export PATH=" + CheckoutPaths.file("bin") + ":$PATH").orFail();
  }

  @AfterEach
  void logOut() {
    engineer.close();
  }

  @Test
  void jobsOutlastTheRemovalOfTheirStoresAndEndlessOutputIsCapped() throws IOException {
    ExampleJob finishing = prepare("store-cleaned", COUNTER).submit();
    ExampleJob stopping = prepare("store-stopped", COUNTER).submit();
    ExampleJob flood = prepare("store-flood", FLOOD).submit();

    for (ExampleJob job : List.of(finishing, stopping)) {
      awaitUp(job, 1);
      Files.move(job.folder().resolve(".nightgrid"), beside(job, "removed"));
    }
    letExit(finishing, 0);
    stopping.with("/spec/stop", true).submit().awaitPhase("Stopped");
    finishing.awaitPhase("Succeeded");

    for (ExampleJob job : List.of(finishing, stopping)) {
      assertThat(job.result("attempts.txt")).hasContent("1");
      assertThat(storedCopies(job)).isEmpty();
    }
    flood.awaitPhase("Succeeded");
    assertThat(nightgrid("logs store-flood | cut -c -100 | uniq"))
        .containsSubsequence("first\n", "left out here", "\nlast")
        .contains("prints so much", "has reached 64 MiB");
    assertThat(Files.size(flood.result("nightgrid.log"))).isBetween(68L << 20, 69L << 20);
    String kibibytes = ForegroundProcess.run("du", "-sk", flood.folder() + "/.nightgrid").orFail();
    assertThat(Integer.parseInt(kibibytes.split("\t")[0])).isLessThan(10 << 10);
  }

  @Test
  void fallBackOutlastsAFailureAndServesAfterDamageAndPruneSparesLiveJobs() throws IOException {
    ExampleJob job = savingItself("store-saver").submit();
    ExampleJob deleted = savingItself("store-deleted").submit();
    suspendIn(deleted, 1);
    suspendIn(job, 1);
    job.submit();
    site.cluster().kubectl().run("delete", "dynajob", deleted.name());
    suspendIn(job, 2);

    String folders = " --folder '%s' --folder '%s'".formatted(job.folder(), deleted.folder());
    assertThat(nightgrid("prune --unfinished" + folders))
        .containsPattern("store-saver +Suspended .* Kept")
        .containsPattern("store-deleted +Deleted .* Freed");
    assertThat(storedCopies(deleted)).isEmpty();
    assertThat(deleted.result("attempts.txt")).hasContent("1");

    letExit(job, 3);
    job.submit().awaitPhase("Failed");
    List<Path> copies = storedCopies(job);
    assertThat(copies).extracting(UncheckedFiles::read).containsExactly("1\n", "1\n2\n");

    UncheckedFiles.write(copies.get(1), "torn");
    letExit(job, 0);
    job.with("/spec/retry", 1).submit();
    Poller.until("it is retried", () -> !"Failed".equals(job.status().phase()));
    job.awaitPhase("Succeeded");

    assertThat(job.awaitEndOf(4).message()).contains("can't be read", "reads it again");
    assertThat(job.result("attempts.txt")).hasContent("1\n5");
    assertThat(storedCopies(job)).isEmpty();
    assertThat(nightgrid("prune store-saver")).containsPattern("store-saver +Succeeded .* Freed");
    assertThat(nightgrid("logs store-saver")).contains("The job goes on without it");
  }

  private ExampleJob prepare(String name, String script) {
    ExampleJob job = site.prepare("wait", name).with("/spec/ranks", 1);
    UncheckedFiles.write(job.folder().resolve("wait.sh"), script);
    return job;
  }

  private ExampleJob savingItself(String name) {
    return prepare(name, COUNTER).with("/spec/checkpoint", Map.of("mode", "Self"));
  }

  private static void suspendIn(ExampleJob job, int attempt) {
    awaitUp(job, attempt);
    job.with("/spec/suspend", true).submit().awaitPhase("Suspended");
  }

  private static void awaitUp(ExampleJob job, int attempt) {
    Poller.until("its script runs", () -> Files.exists(job.folder().resolve("up-" + attempt)));
  }

  private static void letExit(ExampleJob job, int code) {
    UncheckedFiles.setPermissions(
        UncheckedFiles.write(beside(job, "exit"), code + "\n"), "rw-r--r--");
  }

  private static Path beside(ExampleJob job, String suffix) {
    return Path.of(job.folder() + "." + suffix);
  }

  /** Returns the store's copies of the job's output, oldest first. */
  private static List<Path> storedCopies(ExampleJob job) throws IOException {
    try (var paths = Files.walk(job.folder().resolve(".nightgrid"))) {
      return paths.filter(path -> path.endsWith("attempts.txt")).sorted().toList();
    }
  }

  private String nightgrid(String words) {
    return engineer.type("kubectl nightgrid " + words.replaceFirst(" ", " -n crash ")).orFail();
  }
}
