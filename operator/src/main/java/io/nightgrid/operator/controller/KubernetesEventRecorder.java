package io.nightgrid.operator.controller;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.operator.concurrent.BackgroundTimer;
import io.nightgrid.scheduler.lifecycle.JobEventBuilder;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;

/** Creates Events in order, on its own thread. They only inform, so a failed one is dropped. */
@Singleton
public final class KubernetesEventRecorder {
  private static final Logger LOG = Logger.getLogger(KubernetesEventRecorder.class);
  private static final String SOURCE = "nightgrid-operator";

  private final KubernetesClient client;
  private final BackgroundTimer timer = new BackgroundTimer("events", 1);
  private final Semaphore backlog = new Semaphore(20_000);
  private final AtomicLong serial = new AtomicLong();

  KubernetesEventRecorder(KubernetesClient client) {
    this.client = client;
  }

  public void record(HasMetadata about, JobEventBuilder.Event content, Instant now) {
    if (backlog.tryAcquire()) {
      Event event = event(about, content, now);
      timer.once(() -> send(event), Duration.ZERO);
    }
  }

  private Event event(HasMetadata about, JobEventBuilder.Event content, Instant now) {
    ObjectMeta metadata = about.getMetadata();
    // Event times have whole seconds, so names keep the order within one.
    long order = serial.updateAndGet(last -> Math.max(last + 1, now.toEpochMilli() * 1000));
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    return new EventBuilder()
        .withNewMetadata()
        .withNamespace(Objects.requireNonNullElse(metadata.getNamespace(), "default"))
        .withName("%s.%x".formatted(metadata.getUid(), order))
        .endMetadata()
        .withNewInvolvedObject()
        .withApiVersion(about.getApiVersion())
        .withKind(about.getKind())
        .withNamespace(metadata.getNamespace())
        .withName(metadata.getName())
        .withUid(metadata.getUid())
        .endInvolvedObject()
        .withType(content.warning() ? "Warning" : "Normal")
        .withReason(content.reason())
        .withMessage(content.message())
        .withFirstTimestamp(time)
        .withLastTimestamp(time)
        .withCount(1)
        .withNewSource(SOURCE, null)
        .withReportingComponent(SOURCE)
        .build();
  }

  private void send(Event event) {
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      LOG.warnf(
          "Event %s of %s was lost: %s",
          event.getReason(), event.getInvolvedObject().getName(), e.getMessage());
    } finally {
      backlog.release();
    }
  }
}
