package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Program;
import io.nightgrid.e2e.process.Wait;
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
@ExtendWith(SharedSite.class)
class StoreIT {
  /** Notes each attempt in a file, which is its saved state too, and ends as its gate says. */
  private static final String COUNTER =
      """
      trap 'exit 0' TERM
      echo "$NIGHTGRID_ATTEMPT" >>attempts.txt
      touch "$NIGHTGRID_JOB_DIR.up-$NIGHTGRID_ATTEMPT"
      until [ -s "$NIGHTGRID_JOB_DIR.exit" ]; do sleep 0.3; done
      exit "$(cat "$NIGHTGRID_JOB_DIR.exit")"
      """;

  private static final String FLOOD =
      "echo first; yes \"$(printf '%04000d' 0)\" | head -n 20000; echo last";

  private Site site;
  private Engineer engineer;

  @BeforeEach
  void logIn(Site site) {
    this.site = site;
    engineer = new Engineer(site.cluster());
    engineer.type("export PATH=" + Checkout.file("bin") + ":$PATH").orFail();
  }

  @AfterEach
  void logOut() {
    engineer.close();
  }

  @Test
  void jobsOutlastTheRemovalOfTheirStoresAndEndlessOutputIsCapped() throws IOException {
    Job finishing = prepare("store-cleaned", COUNTER).submit();
    Job stopping = prepare("store-stopped", COUNTER).submit();
    Job flood = prepare("store-flood", FLOOD).submit();

    for (Job job : List.of(finishing, stopping)) {
      awaitUp(job, 1);
      Files.move(job.folder().resolve(".nightgrid"), beside(job, "removed"));
    }
    letExit(finishing, 0);
    stopping.with("/spec/stop", true).submit().awaitPhase("Stopped");
    finishing.awaitPhase("Succeeded");

    for (Job job : List.of(finishing, stopping)) {
      assertThat(job.result("attempts.txt")).hasContent("1");
      assertThat(storedCopies(job)).isEmpty();
    }
    flood.awaitPhase("Succeeded");
    assertThat(nightgrid("logs store-flood | cut -c -100 | uniq"))
        .containsSubsequence("first\n", "left out here", "last\n")
        .contains("prints so much", "has reached 64 MiB");
    assertThat(Files.size(flood.result("nightgrid.log"))).isBetween(68L << 20, 69L << 20);
    String kibibytes = Program.run("du", "-sk", flood.folder() + "/.nightgrid").orFail();
    assertThat(Integer.parseInt(kibibytes.split("\t")[0])).isLessThan(10 << 10);
  }

  @Test
  void fallBackOutlastsAFailureAndServesAfterDamageAndPruneSparesLiveJobs() throws IOException {
    Job job = savingItself("store-saver").submit();
    Job deleted = savingItself("store-deleted").submit();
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
    assertThat(copies).extracting(Disk::read).containsExactly("1\n", "1\n2\n");

    Disk.write(copies.get(1), "torn");
    letExit(job, 0);
    job.with("/spec/retry", 1).submit();
    Wait.until("it is retried", () -> !"Failed".equals(job.status().phase()));
    job.awaitPhase("Succeeded");

    assertThat(job.awaitEndOf(4).message()).contains("can't be read", "reads it again");
    assertThat(job.result("attempts.txt")).hasContent("1\n5");
    assertThat(storedCopies(job)).isEmpty();
    assertThat(nightgrid("prune store-saver")).containsPattern("store-saver +Succeeded .* Freed");
    assertThat(nightgrid("logs store-saver")).contains("The job goes on without it");
  }

  private Job prepare(String name, String script) {
    Job job = site.prepare("wait", name).with("/spec/ranks", 1);
    Disk.write(job.folder().resolve("wait.sh"), script);
    return job;
  }

  private Job savingItself(String name) {
    return prepare(name, COUNTER).with("/spec/checkpoint", Map.of("mode", "Self"));
  }

  private static void suspendIn(Job job, int attempt) {
    awaitUp(job, attempt);
    job.with("/spec/suspend", true).submit().awaitPhase("Suspended");
  }

  private static void awaitUp(Job job, int attempt) {
    Wait.until("its script runs", () -> Files.exists(beside(job, "up-" + attempt)));
  }

  private static void letExit(Job job, int code) {
    Disk.permit(Disk.write(beside(job, "exit"), code + "\n"), "rw-r--r--");
  }

  private static Path beside(Job job, String suffix) {
    return Path.of(job.folder() + "." + suffix);
  }

  /** Returns the store's copies of the job's output, oldest first. */
  private static List<Path> storedCopies(Job job) throws IOException {
    try (var paths = Files.walk(job.folder().resolve(".nightgrid"))) {
      return paths.filter(path -> path.endsWith("attempts.txt")).sorted().toList();
    }
  }

  private String nightgrid(String words) {
    return engineer.type("kubectl nightgrid " + words.replaceFirst(" ", " -n crash ")).orFail();
  }
}
