package io.nightgrid.kubectl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ApiKindTest {
  @Test
  void storedResourcesBindWithoutFabric8() throws IOException {
    assertThatThrownBy(() -> Class.forName("io.fabric8.kubernetes.client.CustomResource"))
        .isInstanceOf(ClassNotFoundException.class);

    assertBindsWhole(ApiKind.DYNA_JOB, "DynaJob");
    assertBindsWhole(ApiKind.SOLVER, "Solver");
    assertBindsWhole(ApiKind.JOB_QUEUE, "JobQueue");
    assertBindsWhole(ApiKind.DESKTOP_POOL, "DesktopPool");
    assertBindsWhole(ApiKind.TIME_WINDOW, "TimeWindow");
    assertBindsWhole(ApiKind.USAGE_RECORD, "UsageRecord");
  }

  @Test
  void absentFieldIsNullOnlyWhereTheRecordAllowsNull() {
    var job = ApiKind.DYNA_JOB.bind(json("{}"));

    assertThat(job.name()).isEmpty();
    assertThat(job.metadata().labels()).isEmpty();
    assertThat(job.spec().args()).isEmpty();
    assertThat(job.spec().checkpoint().mode()).isEqualTo(DynaJobSpec.CheckpointMode.AUTO);
    assertThat(job.spec().storage().s3()).isNull();
    assertThat(job.status().phase()).isNull();
  }

  @Test
  void newerOrMalformedFieldsAreSkippedButStayInTheJson() {
    JsonNode sent =
        json(
            """
            {'spec': {'ranks': 'many', 'retry': 99999999999, 'input': 'main.k', 'gpus': 2,
                      'args': [{}], 'placement': {'hosts': 'Cloud', 'ranksPerHost': 4}},
             'status': {'phase': 'Running', 'history': 3, 'attempt': {'hosts': [{'node': []}]}}}""");

    var job = ApiKind.DYNA_JOB.bind(sent.deepCopy());

    assertThat(job.spec().input()).isEqualTo("main.k");
    assertThat(job.spec().placement().ranksPerHost()).isEqualTo(4);
    assertThat(job.status().phase()).isEqualTo("Running");
    assertThat(job.status().attempt().hosts()).hasSize(1);
    assertThat(job.json()).isEqualTo(sent);
  }

  @Test
  void managedFieldsAreDroppedButALabelOfThatNameIsKept() {
    assertThat(json("{'metadata': {'managedFields': [{}], 'labels': {'managedFields': 'a'}}}"))
        .hasToString("{\"metadata\":{\"labels\":{\"managedFields\":\"a\"}}}");
  }

  @Test
  void queueWithAMalformedLimitIsClosed() {
    var queue = ApiKind.JOB_QUEUE.bind(json("{'spec': {'maxRunTime': 'long'}}"));

    assertThat(JobQueueMapper.rules(queue).isClosed(Instant.EPOCH)).isTrue();
  }

  private static void assertBindsWhole(ApiKind<?, ?> kind, String name) throws IOException {
    Path samples = Path.of("../../crds/src/test/resources/stored/v1alpha1");
    JsonNode stored = ApiJson.read(Files.readString(samples.resolve(name + ".json")));
    ApiResource<?, ?> resource = kind.bind(stored);
    assertContains(ApiJson.toTree(resource.spec()), stored.path("spec"));
    assertContains(ApiJson.toTree(resource.status()), stored.path("status"));
  }

  private static void assertContains(JsonNode bound, JsonNode stored) {
    stored.forEachEntry((field, value) -> assertContains(bound.path(field), value));
    for (int i = 0; stored.isArray() && i < stored.size(); i++) {
      assertContains(bound.path(i), stored.path(i));
    }
    if (stored.isNumber()) {
      assertThat(bound.asDouble()).isEqualTo(stored.asDouble());
    } else {
      assertThat(bound.asText()).isEqualTo(stored.asText());
    }
  }

  private static JsonNode json(String text) {
    return ApiJson.read(text.replace('\'', '"'));
  }
}
