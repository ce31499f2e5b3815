package io.nightgrid.cli.job;

import static io.nightgrid.cli.job.SampleJobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.kubectl.Kubectl;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobQueryTest {
  private static final Kubectl CLUSTER =
      (input, verb, arguments) ->
          JobPrinter.list(
                  List.of(
                      inSweep("a-10", "a"),
                      inSweep("a-9", "a"),
                      job("b", "", ""),
                      inSweep("b-1", "b")))
              .toString();

  @Test
  void nameStandsForASweepOnlyIfNoJobHasIt() {
    JobQuery.Found found = new JobQuery(CLUSTER, "crash", "", List.of("a", "b", "c")).find();

    assertThat(found.jobs()).map(DynaJobView::name).containsExactly("a-9", "a-10", "b");
    assertThat(found.query().missingFrom(found.jobs()))
        .singleElement()
        .asString()
        .contains("no job c ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ws-2", "WS-2", " ws-2\r"})
  void hostFindsTheJobsThatRunOrRanThere(String typed) {
    List<DynaJobView> jobs =
        List.of(
            job("now", "", "'attempt': {'hosts': [{'node': 'ws-1'}, {'node': 'ws-2'}]}"),
            job("earlier", "", "'history': [{'nodes': ['ws-2']}, {'nodes': ['ws-3']}]"),
            job("elsewhere", "", "'history': [{'nodes': ['ws-20']}]"),
            job("waiting", "", ""));
    Kubectl cluster = (input, verb, arguments) -> JobPrinter.list(jobs).toString();

    assertThat(JobQuery.allIn(cluster, "").onHost(typed).list())
        .map(DynaJobView::name)
        .containsExactly("earlier", "now");
  }

  private static DynaJobView inSweep(String name, String sweep) {
    return job(name, "'sweep': {'name': '" + sweep + "'}", "");
  }
}
