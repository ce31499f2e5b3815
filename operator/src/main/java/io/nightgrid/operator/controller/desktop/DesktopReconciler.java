package io.nightgrid.operator.controller.desktop;

import io.fabric8.kubernetes.api.model.Node;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.nightgrid.operator.cache.PrimaryResourceCache;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.controller.OptimisticWriter;
import io.nightgrid.operator.mapping.NodeMapper;
import io.nightgrid.operator.planner.PlannerLoop;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.util.List;

/** Gives each desktop's Node its pool, its policy and its cordon. It writes to no other Node. */
@ControllerConfiguration(
    name = "desktop",
    informer = @Informer(labelSelector = NodeMetadataKeys.ROLE, informerListLimit = 500),
    generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public class DesktopReconciler implements Reconciler<Node> {
  private final PrimaryResourceCache<Node> nodes;
  private final PlannerLoop planner;

  DesktopReconciler(ResourceCaches caches, PlannerLoop planner) {
    this.nodes = caches.nodes();
    this.planner = planner;
  }

  @Override
  public List<EventSource<?, Node>> prepareEventSources(EventSourceContext<Node> context) {
    return nodes.attach(context);
  }

  @Override
  public UpdateControl<Node> reconcile(Node node, Context<Node> context) {
    if (NodeMapper.isDesktop(node)) {
      // A desktop that is in no plan yet is reconciled again by the first plan that has it.
      planner
          .published()
          .map(decisions -> decisions.plan().desktops().get(node.getMetadata().getName()))
          .flatMap(wanted -> DesktopNodePatch.toward(wanted, node))
          .ifPresent(patch -> OptimisticWriter.mergePatch(context.getClient(), node, patch));
    }
    return UpdateControl.noUpdate();
  }
}
