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
import io.nightgrid.core.calendar.Outlook;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.InvalidSpecException;
import io.nightgrid.operator.cluster.Primary;
import io.nightgrid.operator.cluster.Windows;
import io.nightgrid.operator.controller.Conditions;
import io.nightgrid.operator.controller.Recheck;
import io.nightgrid.operator.controller.Writes;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The one writer of a TimeWindow's status. */
@ControllerConfiguration(name = "timewindow", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public class WindowReconciler implements Reconciler<TimeWindow> {
  private final Primary<TimeWindow> windows;
  private final Clock clock;

  WindowReconciler(Caches caches, Clock clock) {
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
        new Conditions(
            window.getStatus() == null ? null : window.getStatus().conditions(), window, now);
    try {
      Outlook outlook = Outlook.of(Windows.schedule(window.getSpec()), now);
      write(window, status(outlook, conditions, now), context);
      return Recheck.at(outlook.nextChange(now), clock);
    } catch (InvalidSpecException e) {
      String message = requireNonNull(e.getMessage());
      conditions
          .set("Ready", false, "InvalidSpec", message)
          .set("Open", false, "InvalidSpec", message);
      write(window, new TimeWindowStatus(null, null, conditions.list()), context);
      return UpdateControl.noUpdate();
    }
  }

  private static TimeWindowStatus status(Outlook outlook, Conditions conditions, Instant now) {
    Optional<String> opens = outlook.nextOpening(now).map(Instant::toString);
    Optional<String> closes = outlook.nextClosing(now).map(Instant::toString);
    boolean open = outlook.spanAt(now).isPresent();
    String word = open ? "Open" : "Closed";
    String until =
        (open ? closes : opens)
            .map(edge -> " until " + edge + ".")
            .orElse(" for the next two weeks.");
    conditions
        .set("Ready", true, "Valid", "The window can be used.")
        .set("Open", open, word, word + until);
    return new TimeWindowStatus(opens.orElse(null), closes.orElse(null), conditions.list());
  }

  private static void write(
      TimeWindow window, TimeWindowStatus status, Context<TimeWindow> context) {
    if (!status.equals(window.getStatus())) {
      Writes.status(context.getClient(), window, new TimeWindow(), status);
    }
  }
}
