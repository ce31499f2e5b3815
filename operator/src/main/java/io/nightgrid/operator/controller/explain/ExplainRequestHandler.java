package io.nightgrid.operator.controller.explain;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.controller.AnnotationPatcher;
import io.nightgrid.operator.leaderelection.LeadershipAcquiredEvent;
import io.nightgrid.operator.mapping.JobStatusReader;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.operator.planner.PlannerLoop;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.scheduler.Scheduler;
import io.nightgrid.scheduler.explain.PlanExplainer;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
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
 * Answers {@code kubectl nightgrid why} from the planner's last snapshot. It has its own thread and
 * shares no lock with the planner. However many requests come, it makes one API call at a time, and
 * pauses three times as long as it has worked.
 */
@Singleton
final class ExplainRequestHandler {
  private static final Logger LOG = Logger.getLogger(ExplainRequestHandler.class);
  private static final Duration PERIOD = Duration.ofMillis(200);
  private static final Duration MAX_THROTTLE = Duration.ofSeconds(5);
  private static final int BATCH = 8;

  private final KubernetesClient client;
  private final ResourceCaches caches;
  private final PlannerLoop planner;
  private final Scheduler scheduler;
  private final Clock clock;
  private final ExplainRequestQueue queue = new ExplainRequestQueue();

  ExplainRequestHandler(
      KubernetesClient client,
      ResourceCaches caches,
      PlannerLoop planner,
      Scheduler scheduler,
      Clock clock) {
    this.client = client;
    this.caches = caches;
    this.planner = planner;
    this.scheduler = scheduler;
    this.clock = clock;
  }

  void start(@Observes LeadershipAcquiredEvent leadership) {
    caches.jobs().onChange(this::enqueue);
    caches.nodes().onChange(this::enqueue);
    leadership.repeat("questions", this::answerBatch, Duration.ZERO, PERIOD);
    // This finds requests made to the previous leader, and answers that nobody has collected.
    Runnable scan =
        () -> Stream.concat(caches.jobs().list(), caches.nodes().list()).forEach(this::enqueue);
    leadership.repeat(
        "old-questions", scan, Duration.ZERO, ExplainRequestAnnotations.ANSWER_RETENTION);
  }

  private void enqueue(HasMetadata object) {
    if (ExplainRequestAnnotations.any(object.getMetadata().getAnnotations())) {
      queue.add(ResourceID.fromResource(object));
    }
  }

  private void answerBatch() {
    Optional<PlannerLoop.Cycle> cycle = planner.latest();
    if (cycle.isEmpty()) {
      return;
    }
    long began = System.nanoTime();
    Instant now = clock.instant();
    PlanExplainer explainer = null;
    for (ResourceID id : queue.take(BATCH)) {
      HasMetadata object = find(id).orElse(null);
      if (object == null) {
        continue;
      }
      ExplainRequestAnnotations requests =
          ExplainRequestAnnotations.in(object.getMetadata().getAnnotations(), now);
      var answers = new HashMap<String, String>();
      if (!requests.unanswered().isEmpty()) {
        if (explainer == null) {
          explainer = scheduler.explain(cycle.get().snapshot(), now);
        }
        String answer = VersionedJson.write(answer(object, explainer));
        requests.unanswered().forEach(key -> answers.put(key, answer));
      }
      write(object, answers, requests.obsolete());
    }
    LockSupport.parkNanos(Math.min(3 * (System.nanoTime() - began), MAX_THROTTLE.toNanos()));
  }

  private Optional<? extends HasMetadata> find(ResourceID id) {
    return id.getNamespace().isPresent()
        ? caches.jobs().get(id.getNamespace().get(), id.getName())
        : caches.nodes().get(id.getName());
  }

  private static Object answer(HasMetadata object, PlanExplainer explainer) {
    if (!(object instanceof DynaJob job)) {
      return explainer.desktop(object.getMetadata().getName());
    }
    JobState state = JobStatusReader.of(job.getStatus());
    boolean unseen = state.reason().isEmpty();
    return explainer.job(
        SpecMapper.id(job),
        job.getSpec().ranks(),
        ApiValueFormat.of(state.phase()),
        unseen ? "New" : state.reason(),
        unseen ? "The job has only just been submitted." : state.message());
  }

  private void write(HasMetadata object, Map<String, String> answers, List<String> obsolete) {
    if (answers.isEmpty() && obsolete.isEmpty()) {
      return;
    }
    try {
      AnnotationPatcher.patch(client, object, answers, obsolete);
    } catch (KubernetesClientException e) {
      LOG.warnf(
          "A question on %s %s stays unanswered: %s",
          object.getKind(), object.getMetadata().getName(), e.getMessage());
    }
  }
}
