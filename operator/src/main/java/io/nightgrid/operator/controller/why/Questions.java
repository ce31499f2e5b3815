package io.nightgrid.operator.controller.why;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.model.Words;
import io.nightgrid.core.scheduling.Explanation;
import io.nightgrid.core.scheduling.Scheduler;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.JobStates;
import io.nightgrid.operator.cluster.Leading;
import io.nightgrid.operator.cluster.Specs;
import io.nightgrid.operator.controller.Annotations;
import io.nightgrid.operator.planner.Planner;
import io.nightgrid.protocol.wire.VersionedJson;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Answers {@link Why} questions from the planner's last snapshot. It has a thread of its own and
 * shares no lock with the planner. However many questions come, it has one request to the API
 * server under way, and rests three times as long as it has worked.
 */
@Singleton
final class Questions {
  private static final Logger LOG = Logger.getLogger(Questions.class);
  private static final Duration PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_REST = Duration.ofSeconds(5);
  private static final int BATCH = 8;

  private final KubernetesClient client;
  private final Caches caches;
  private final Planner planner;
  private final Scheduler scheduler;
  private final Clock clock;
  private final Inbox inbox = new Inbox();

  Questions(
      KubernetesClient client, Caches caches, Planner planner, Scheduler scheduler, Clock clock) {
    this.client = client;
    this.caches = caches;
    this.planner = planner;
    this.scheduler = scheduler;
    this.clock = clock;
  }

  void start(@Observes Leading leading) {
    caches.jobs().onChange(this::notice);
    caches.nodes().onChange(this::notice);
    leading.repeat("questions", this::answerSome, Duration.ZERO, PAUSE);
    // This finds what was asked of our predecessor, and the answers that nobody has collected.
    leading.repeat(
        "old-questions",
        () -> Stream.concat(caches.jobs().list(), caches.nodes().list()).forEach(this::notice),
        Duration.ZERO,
        Asked.KEPT);
  }

  private void notice(HasMetadata object) {
    if (Asked.any(object.getMetadata().getAnnotations())) {
      inbox.add(ResourceID.fromResource(object));
    }
  }

  private void answerSome() {
    Optional<Planner.Cycle> cycle = planner.latest();
    if (cycle.isEmpty()) {
      return;
    }
    long began = System.nanoTime();
    Instant now = clock.instant();
    Explanation explanation = null;
    for (ResourceID id : inbox.take(BATCH)) {
      HasMetadata object = find(id).orElse(null);
      if (object == null) {
        continue;
      }
      Asked asked = Asked.in(object.getMetadata().getAnnotations(), now);
      var answers = new HashMap<String, String>();
      if (!asked.open().isEmpty()) {
        if (explanation == null) {
          explanation = scheduler.explain(cycle.get().snapshot(), now);
        }
        String answer = VersionedJson.write(answer(object, explanation));
        asked.open().forEach(key -> answers.put(key, answer));
      }
      write(object, answers, asked.litter());
    }
    LockSupport.parkNanos(Math.min(3 * (System.nanoTime() - began), LONGEST_REST.toNanos()));
  }

  private Optional<? extends HasMetadata> find(ResourceID id) {
    return id.getNamespace().isPresent()
        ? caches.jobs().get(id.getNamespace().get(), id.getName())
        : caches.nodes().get(id.getName());
  }

  private static Object answer(HasMetadata object, Explanation explanation) {
    if (!(object instanceof DynaJob job)) {
      return explanation.desktop(object.getMetadata().getName());
    }
    JobState state = JobStates.of(job.getStatus());
    boolean unseen = state.reason().isEmpty();
    return explanation.job(
        Specs.id(job),
        job.getSpec().ranks(),
        Words.of(state.phase()),
        unseen ? "New" : state.reason(),
        unseen ? "The job has only just been submitted." : state.message());
  }

  private void write(HasMetadata object, Map<String, String> answers, List<String> litter) {
    if (answers.isEmpty() && litter.isEmpty()) {
      return;
    }
    try {
      Annotations.patch(client, object, answers, litter);
    } catch (KubernetesClientException e) {
      LOG.warnf(
          "A question on %s %s stays unanswered: %s",
          object.getKind(), object.getMetadata().getName(), e.getMessage());
    }
  }
}
