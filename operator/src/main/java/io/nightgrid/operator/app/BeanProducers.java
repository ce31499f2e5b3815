package io.nightgrid.operator.app;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.api.config.InformerStoppedHandler;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.monitoring.micrometer.MicrometerMetricsV2;
import io.micrometer.core.instrument.MeterRegistry;
import io.nightgrid.operator.cache.InformerRunner;
import io.nightgrid.operator.config.OperatorSettings;
import io.nightgrid.operator.leaderelection.FencedClientFactory;
import io.nightgrid.operator.leaderelection.LeadershipFence;
import io.nightgrid.scheduler.Scheduler;
import io.nightgrid.scheduler.lifecycle.JobLifecycle;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import io.nightgrid.scheduler.placement.GangPortAllocator;
import io.quarkus.arc.Unremovable;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.ZoneOffset;

/** Produces the CDI beans whose classes come from libraries. */
@Singleton
final class BeanProducers {
  @Produces
  @Singleton
  Clock clock() {
    return Clock.tickMillis(ZoneOffset.UTC);
  }

  /** Replaces the Quarkus extension's own client. */
  @Produces
  @Singleton
  KubernetesClient client(
      KubernetesSerialization serialization, Config config, LeadershipFence fence) {
    return FencedClientFactory.of(serialization, config, fence);
  }

  void close(@Disposes KubernetesClient client) {
    client.close();
  }

  @Produces
  @Singleton
  SchedulerTimings timing(OperatorSettings settings) {
    return new SchedulerTimings(
        settings.slotLength(),
        settings.shortestRun(),
        settings.startTimeout(),
        settings.hostTimeout(),
        settings.retryDelay());
  }

  @Produces
  @Singleton
  Scheduler scheduler(SchedulerTimings timing, OperatorSettings settings) {
    return new Scheduler(
        timing,
        new GangPortAllocator.Range(settings.firstGangPort(), settings.lastGangPort()),
        settings.storeWriters());
  }

  @Produces
  @Singleton
  JobLifecycle lifecycle(SchedulerTimings timing) {
    return new JobLifecycle(timing);
  }

  /** The extension's own bean may be read before it is bound to the registry. */
  @Produces
  @Singleton
  @Unremovable
  Metrics sdkMetrics(MeterRegistry registry) {
    return MicrometerMetricsV2.newBuilder(registry).build();
  }

  /** Without this, the process would live on after one of the SDK's informers has died. */
  @Produces
  @Singleton
  @Unremovable
  InformerStoppedHandler informerStopped() {
    return InformerRunner::stopped;
  }
}
