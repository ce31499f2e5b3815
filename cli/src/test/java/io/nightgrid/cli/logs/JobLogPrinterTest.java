package io.nightgrid.cli.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.nightgrid.cli.storage.FolderJob;
import io.nightgrid.common.DaemonThreads;
import io.nightgrid.storage.logs.StoredLogWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobLogPrinterTest {
  @TempDir Path base;
  private FolderJob job;

  @BeforeEach
  void makeJob() throws Exception {
    job = new FolderJob(base.resolve("front offset"));
  }

  @Test
  void followWaitsForTheFirstAttemptGoesOnToTheNextAndEndsWithTheJob() throws Exception {
    CompletableFuture<Boolean> following =
        DaemonThreads.call(
            "logs",
            () -> {
              logs().follow(-1, Duration.ofMillis(10));
              return true;
            });
    await().atMost(Duration.ofMinutes(1)).until(() -> job.errors().contains("Pending"));
    write(1, "one");
    await().atMost(Duration.ofMinutes(1)).until(() -> job.printed().contains("one"));

    write(2, "two");
    job.end();

    following.get(1, TimeUnit.MINUTES);
    assertThat(job.printed()).isEqualTo("one\ntwo\n");
    assertThat(job.errors()).endsWith("Job front: Succeeded.\n");
  }

  @Test
  void solversTextStaysText() throws Exception {
    write(1, "old", "\u001b]0;title\u0007", "é\tcolumn");

    logs().print(2);

    assertThat(job.printed()).isEqualTo("\\u001b]0;title\\u0007\né       column\n");
  }

  @Test
  void publishedLogStandsInForAStoreThatHasGoneButNotForAJobThatHasNotRun() throws Exception {
    job.publish("nightgrid.log", "one\r\ntwo\r\nthree");
    logs().print(2);
    assertThat(job.printed()).isEmpty();

    job.end();
    logs().print(2);

    assertThat(job.printed()).isEqualTo("two\nthree\n");
  }

  @Test
  void folderThatIsNotMountedIsNamed() {
    job.job.withObject("/spec/storage").put("path", base.resolve("absent").toString());

    assertThatThrownBy(this::logs).hasMessageContainingAll("front", "absent", "mounts it");
  }

  private JobLogPrinter logs() {
    return new JobLogPrinter(job.kubectl(), "front", job.out(), job.err());
  }

  private void write(int attempt, String... lines) throws Exception {
    var writer = new StoredLogWriter(job.storage.open(), attempt);
    List.of(lines).forEach(writer::add);
    writer.flush();
  }
}
