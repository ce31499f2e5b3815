package io.nightgrid.operator.controller.window;

import static java.util.Objects.requireNonNull;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.nightgrid.api.v1alpha1.TimeWindow;
import io.nightgrid.api.v1alpha1.TimeWindowStatus;
import io.nightgrid.operator.cache.PrimaryResourceCache;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.controller.OptimisticWriter;
import io.nightgrid.operator.controller.ReconcileRescheduler;
import io.nightgrid.operator.controller.StatusConditionsBuilder;
import io.nightgrid.operator.deserialization.LenientResourceDeserializer;
import io.nightgrid.operator.mapping.InvalidSpecException;
import io.nightgrid.operator.mapping.TimeWindowMapper;
import io.nightgrid.scheduler.calendar.UpcomingWindowSpan;
import io.nightgrid.scheduler.calendar.WindowCalendar;
import io.nightgrid.scheduler.calendar.WindowSchedule;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The one writer of a TimeWindow's status. */
@ControllerConfiguration(name = "timewindow", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public class TimeWindowReconciler implements Reconciler<TimeWindow> {
  private final PrimaryResourceCache<TimeWindow> windows;
  private final Clock clock;

  TimeWindowReconciler(ResourceCaches caches, Clock clock) {
    this.windows = caches.windows();
    this.clock = clock;
  }

  @Override
  public List<EventSource<?, TimeWindow>> prepareEventSources(
      EventSourceContext<TimeWindow> context) {
    return windows.attach(context);
  }

  @Override
  public UpdateControl<TimeWindow> reconcile(TimeWindow window, Context<TimeWindow> context) {
    Instant now = clock.instant();
    var conditions =
        new StatusConditionsBuilder(
            window.getStatus() == null ? null : window.getStatus().conditions(), window, now);
    Consumer<TimeWindowStatus> write =
        status -> OptimisticWriter.status(context.getClient(), window, new TimeWindow(), status);
    if (LenientResourceDeserializer.isUnreadable(window)) {
      String why = LenientResourceDeserializer.whyUnreadable(window);
      write.accept(unusable(conditions, LenientResourceDeserializer.REASON, why));
      return UpdateControl.noUpdate();
    }
    try {
      WindowSchedule schedule = TimeWindowMapper.schedule(window.getSpec());
      write.accept(status(UpcomingWindowSpan.of(schedule, now, 2), conditions, now));
      return ReconcileRescheduler.at(WindowCalendar.of(schedule, now).nextChange(now), clock);
    } catch (InvalidSpecException e) {
      write.accept(unusable(conditions, "InvalidSpec", requireNonNull(e.getMessage())));
      return UpdateControl.noUpdate();
    }
  }

  private static TimeWindowStatus unusable(
      StatusConditionsBuilder conditions, String reason, String message) {
    conditions.stalled(reason, message).set("Open", false, reason, message);
    return new TimeWindowStatus(null, null, conditions.generation(), conditions.list());
  }

  private static TimeWindowStatus status(
      List<UpcomingWindowSpan> spans, StatusConditionsBuilder conditions, Instant now) {
    Optional<String> opens = next(spans.stream().map(UpcomingWindowSpan::opens), now);
    Optional<String> closes = next(spans.stream().map(UpcomingWindowSpan::closes), now);
    boolean open = spans.stream().anyMatch(span -> span.contains(now));
    String word = open ? "Open" : "Closed";
    String until =
        (open ? closes : opens)
            .map(edge -> " until " + edge + ".")
            .orElse(", with no end in sight.");
    conditions.ready("Valid", "The window can be used.").set("Open", open, word, word + until);
    return new TimeWindowStatus(
        opens.orElse(null), closes.orElse(null), conditions.generation(), conditions.list());
  }

  private static Optional<String> next(Stream<Instant> edges, Instant now) {
    return edges.filter(Objects::nonNull).filter(now::isBefore).findFirst().map(Instant::toString);
  }
}
