package io.nightgrid.operator.app;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.Election;
import io.nightgrid.operator.cluster.Heartbeats;
import io.nightgrid.operator.cluster.Informers;
import io.nightgrid.operator.cluster.JobPods;
import io.nightgrid.operator.cluster.Leading;
import io.nightgrid.operator.cluster.LicensePools;
import io.nightgrid.operator.cluster.OtherPods;
import io.nightgrid.operator.cluster.Term;
import io.nightgrid.operator.cluster.Ticker;
import io.nightgrid.operator.metrics.PlanMetrics;
import io.nightgrid.operator.planner.Planner;
import io.nightgrid.operator.pods.SigningKey;
import io.nightgrid.operator.progress.ProgressPoller;
import io.nightgrid.protocol.wire.WireFormatException;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jboss.logging.Logger;

/**
 * Starts the operator's parts in order. A standby starts none but the election, so it can't write,
 * and a new leader plans on lists that it has read after its predecessor's last write.
 */
@Singleton
final class Startup {
  private static final Logger LOG = Logger.getLogger(Startup.class);

  private final Operator operator;
  private final Informers informers;
  private final Heartbeats heartbeats;
  private final Planner planner;
  private final PlanMetrics metrics;
  private final Election election;
  private final Leading leading;
  private final Ticker ticker = new Ticker("startup", 1);

  Startup(
      Operator operator,
      Informers informers,
      Heartbeats heartbeats,
      Planner planner,
      PlanMetrics metrics,
      Election election,
      Term term) {
    this.operator = operator;
    this.informers = informers;
    this.heartbeats = heartbeats;
    this.planner = planner;
    this.metrics = metrics;
    this.election = election;
    leading = new Leading(term::holds);
  }

  void expose(@Observes StartupEvent event, Term term, MeterRegistry meters) {
    Gauge.builder("nightgrid.leader", () -> term.holds() ? 1 : 0)
        .description("1 on the replica that holds the Lease, and 0 on a standby.")
        .register(meters);
  }

  void start(
      @Observes StartupEvent event,
      KubernetesClient client,
      SigningKey key,
      Caches caches,
      JobPods pods,
      OtherPods otherPods,
      Event<Leading> leaderTasks) {
    Runnable lead =
        () -> {
          try {
            key.load();
            caches.start(client, informers);
            pods.start(client, informers, caches.jobs());
            otherPods.start(client, informers);
            heartbeats.start(informers);
            operator.start();
            planner.start(metrics::record);
            leaderTasks.fire(leading);
          } catch (WireFormatException | RuntimeException | LinkageError e) {
            giveUp(e);
          }
        };
    election.start(() -> ticker.once(lead, Duration.ZERO));
  }

  void stop(@Observes ShutdownEvent event, ProgressPoller progress, LicensePools licenses) {
    ticker.stop();
    leading.stop();
    planner.stop();
    operator.stop();
    progress.stop();
    licenses.stop();
    heartbeats.stop();
    informers.stop();
    election.stop();
  }

  /** A leader that can't start must not keep the Lease from one that can. */
  private static void giveUp(Throwable cause) {
    if (!Thread.currentThread().isInterrupted()) {
      LOG.fatal("This replica can't take up the lead. Exiting.", cause);
      Quarkus.asyncExit(1);
    }
  }
}
