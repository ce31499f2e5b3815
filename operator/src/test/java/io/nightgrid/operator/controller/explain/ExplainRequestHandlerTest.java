package io.nightgrid.operator.controller.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.nightgrid.operator.Samples;
import io.nightgrid.protocol.explain.ExplainAnnotation;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExplainRequestHandlerTest {
  private static final Instant NOW = Samples.NOW;

  @Test
  void namespaceThatFloodsTheInboxDelaysOnlyItself() {
    var queue = new ExplainRequestQueue();
    for (int number = 0; number < 5000; number++) {
      queue.add(new ResourceID("job-" + number % 2500, "flood"));
    }
    queue.add(new ResourceID("impact", "crash"));
    queue.add(new ResourceID("ws-1"));

    assertThat(queue.take(4))
        .extracting(ResourceID::getName)
        .containsExactly("job-0", "impact", "ws-1", "job-1");
    assertThat(queue.take(5000)).hasSize(2498);
  }

  @Test
  void oldAnswersAndNonsenseAreRemovedAndOtherAnnotationsLeft() {
    Map<String, String> annotations =
        Map.of(
            ExplainAnnotation.PREFIX + "asked",
            ExplainAnnotation.ASKED,
            ExplainAnnotation.PREFIX + "fresh",
            answerAt(NOW.minusSeconds(59)),
            ExplainAnnotation.PREFIX + "future",
            answerAt(Instant.MAX),
            ExplainAnnotation.PREFIX + "nonsense",
            "",
            ExplainAnnotation.PREFIX + "old",
            answerAt(NOW.minusSeconds(60)),
            "team",
            ExplainAnnotation.ASKED);

    ExplainRequestAnnotations requests = ExplainRequestAnnotations.in(annotations, NOW);

    assertThat(requests.unanswered()).containsExactly(ExplainAnnotation.PREFIX + "asked");
    assertThat(requests.obsolete())
        .containsExactly(
            ExplainAnnotation.PREFIX + "future",
            ExplainAnnotation.PREFIX + "nonsense",
            ExplainAnnotation.PREFIX + "old");
  }

  @Test
  void oneObjectHoldsOnlyAFewAnswers() {
    var annotations = new HashMap<String, String>();
    for (int number = 0; number < 100; number++) {
      annotations.put(
          ExplainAnnotation.PREFIX + number,
          number % 2 == 0 ? ExplainAnnotation.ASKED : answerAt(NOW));
    }

    ExplainRequestAnnotations requests = ExplainRequestAnnotations.in(annotations, NOW);

    assertThat(requests.unanswered()).hasSize(4);
    assertThat(requests.obsolete()).hasSize(92);
  }

  private static String answerAt(Instant at) {
    return "{\"version\":1,\"at\":\"" + at + "\"}";
  }
}
