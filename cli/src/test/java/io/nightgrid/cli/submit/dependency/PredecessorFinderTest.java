package io.nightgrid.cli.submit.dependency;

import static io.nightgrid.cli.job.SampleJobs.ended;
import static io.nightgrid.cli.job.SampleJobs.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.api.v1alpha1.Dependency;
import io.nightgrid.api.v1alpha1.Dependency.Outcome;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.kubectl.Kubectl;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class PredecessorFinderTest {
  private static final String MINE = "'runAs': {'user': 7}";

  private final List<String> warnings = new ArrayList<>();
  private final List<DynaJobView> existing =
      List.of(
          called("prep", "prep", MINE),
          called("prep-2", "prep", MINE),
          called("prep-3", "prep", "'runAs': {'user': 8}"),
          called("load-1", "Load", MINE + ", 'sweep': {'name': 'load'}"),
          called("load-2", "Load", MINE + ", 'sweep': {'name': 'load'}"),
          job("door", "'runAs': {'user': 8}", ""),
          job("door-2", MINE, ""),
          called("runs-1", "Runs", MINE + ", 'sweep': {'name': 'runs'}"),
          called("runs-2-1", "Runs", MINE + ", 'sweep': {'name': 'runs-2'}"),
          called("stage", "stage", MINE),
          called("stage-2", "stage-2", MINE),
          ended("broken", "", "Failed"),
          ended("fine", "", "Succeeded"));

  @Test
  void idMeansThatVeryJobButAScriptsNameMeansTheUsersLatest() {
    assertThat(resolve(DependencyRequest.parse("dynajob/prep"))).containsExactly(onJob("prep"));
    assertThat(resolve(inScript("prep", null))).containsExactly(onJob("prep-2"));

    assertThat(warnings).singleElement().asString().contains("prep-2");
  }

  @Test
  void nameThatTheUserHasSubmittedAgainIsRefused() {
    for (String name : List.of("prep", "door", "runs")) {
      assertThatThrownBy(() -> resolve(DependencyRequest.parse(name)))
          .hasMessageContainingAll("--after " + name + "-2 ", "--after dynajob/" + name);
    }
    assertThatThrownBy(() -> resolve(new DependencyRequest("runs", 1, Outcome.SUCCESS, false)))
        .hasMessageContaining("--after runs-2 ");
  }

  @Test
  void laterJobThatIsAlsoWaitedForOrNamedItselfIsNoReasonToRefuse() {
    assertThat(
            resolve(
                Stream.of("prep", "prep-2", "stage")
                    .map(DependencyRequest::parse)
                    .toArray(DependencyRequest[]::new)))
        .containsExactly(onJob("prep"), onJob("prep-2"), onJob("stage"));
  }

  @Test
  void arrayIsWaitedForAsAWholeOrByOneElement() {
    assertThat(
            resolve(
                inScript("Load", null), inScript("Load", 2), DependencyRequest.parse("load:ANY")))
        .containsExactly(
            new Dependency(null, null, "load", Outcome.SUCCESS),
            onJob("load-2"),
            new Dependency(null, null, "load", Outcome.ANY));
    assertThat(warnings).isEmpty();
  }

  @Test
  void everyMissingPredecessorIsNamed() {
    assertThatThrownBy(() -> resolve(inScript("mesh", null), inScript("Load", 3)))
        .hasMessageContaining("no job or sweep mesh or load-3");
  }

  @Test
  void endThatCanNoLongerComeIsSaid() {
    resolve(
        Stream.of("broken", "fine:failure", "broken:any", "broken:failure", "fine")
            .map(DependencyRequest::parse)
            .toArray(DependencyRequest[]::new));

    assertThat(warnings)
        .satisfiesExactly(
            first -> assertThat(first).contains("broken, which has ended as Failed"),
            second -> assertThat(second).contains("never start", "fine"));
  }

  @Test
  void cycleThroughASweepIsRefusedUnlessTheNameMeantAnEarlierJob() {
    DynaJobView submitted = job("c", "'after': [{'sweepName': 's'}]", "");
    DynaJobView element = job("s-1", "'sweep': {'name': 's'}, 'after': [{'jobName': 'a'}]", "");
    DynaJobView byName = job("a", "'after': [{'jobName': 'c'}]", "");
    DynaJobView byUid = job("a", "'after': [{'jobName': 'c', 'uid': 'gone'}]", "");

    DependencyCycleCheck.check(List.of(element, byUid), List.of(submitted));
    assertThatThrownBy(
            () -> DependencyCycleCheck.check(List.of(element, byName), List.of(submitted)))
        .hasMessageContaining("c, sweep s, s-1, a, c.");
  }

  private List<Dependency> resolve(DependencyRequest... requests) {
    return new PredecessorFinder(existing, Kubectl.onPath(null, null, null), warnings::add)
        .resolve(List.of(requests), 7);
  }

  private static DependencyRequest inScript(String name, @Nullable Integer index) {
    return new DependencyRequest(name, index, Outcome.SUCCESS, true);
  }

  private static Dependency onJob(String name) {
    return new Dependency(name, name, null, Outcome.SUCCESS);
  }

  private static DynaJobView called(String name, String given, String spec) {
    JsonNode json = job(name, spec, "").json();
    json.withObject("/metadata/annotations").put(BatchJob.NAME_ANNOTATION, given);
    return DynaJobView.of(json);
  }
}
