package io.nightgrid.cli.job;

import static io.nightgrid.cli.job.SampleJobs.ended;
import static io.nightgrid.cli.job.SampleJobs.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobWatchTest implements JobWatch.Listener {
  private static final DynaJobView A = job("a", "", "'phase': 'Running'");
  private static final DynaJobView B = job("b", "", "'phase': 'Running'");

  private final List<String> reported = new ArrayList<>();

  @Test
  void changesDuringAnOutageAreReportedAfterIt() throws InterruptedException {
    follow(
        list(A, B),
        new KubectlException(KubectlException.Kind.FAILED, "Connection refused.", null),
        list(ended("a", "", "Succeeded")));

    assertThat(reported)
        .containsExactly(
            "Lost touch with the cluster, and still trying. Connection refused.",
            "a Succeeded",
            "b deleted");
  }

  @Test
  void expiredWatchStartsAgainFromANewList() throws InterruptedException {
    follow(
        list(A, B),
        "{\"type\": \"ERROR\", \"object\": {\"code\": 410}}",
        list(A, B),
        "{\"type\": \"DELETED\", \"object\": " + B.json() + "}");

    assertThat(reported).containsExactly("b deleted");
  }

  @Test
  void refusalEndsTheWatch() {
    assertThatThrownBy(
            () -> follow(new KubectlException(KubectlException.Kind.REFUSED, "Forbidden", null)))
        .hasMessage("Forbidden");
  }

  private void follow(Object... replies) throws InterruptedException {
    Iterator<Object> script = List.of(replies).iterator();
    Kubectl kubectl =
        (input, verb, arguments) -> {
          Object reply = script.next();
          if (reply instanceof KubectlException failure) {
            throw failure;
          }
          return reply.toString();
        };
    var query = new JobQuery(kubectl, "crash", "", List.of());
    new JobWatch(query, this, reported::add).follow(List.of(A, B));
  }

  private static Object list(DynaJobView... jobs) {
    return JobPrinter.list(List.of(jobs));
  }

  @Override
  public void changed(DynaJobView job) {
    reported.add(job.name() + " " + job.phase());
  }

  @Override
  public void deleted(DynaJobView job) {
    reported.add(job.name() + " deleted");
  }

  @Override
  public boolean isDone() {
    return reported.contains("b deleted");
  }
}
