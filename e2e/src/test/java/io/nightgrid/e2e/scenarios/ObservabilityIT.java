package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.Kubectl;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedSite.class)
class ObservabilityIT {
  @Test
  void kubectlAndMetricsTellAJobsStory(Site site) {
    Kubectl kubectl = site.cluster().kubectl();
    Job job = site.prepare("wait", "watched").submit();
    job.awaitRunning(1);

    assertThat(kubectl.run("get", "dynajob", "watched"))
        .containsPattern("watched +Running .* 12 +hpc-1");
    Wait.until(
        "the metrics count it",
        () ->
            site.cluster()
                .operator()
                .metrics()
                .lines()
                .anyMatch(line -> line.matches("nightgrid_jobs\\{phase=\"Running\",?} 1.0")));

    job.letFinish();
    kubectl.run("wait", "--for=condition=Succeeded", "--timeout=3m", "dynajob/watched");
    Wait.until(
        "an event tells of its end",
        () -> kubectl.run("events", "--for=dynajob/watched").contains("Succeeded"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"timewindow", "desktoppool", "solver", "dynajob"})
  void kubectlExplainsEveryFieldOfASpec(String kind, Site site) {
    assertThat(site.cluster().kubectl().run("explain", kind + ".spec"))
        .contains("FIELDS:")
        .doesNotContain("<no description>");
  }
}
