package io.nightgrid.cli.doctor;

import io.nightgrid.cli.inventory.SiteInventory;
import io.nightgrid.common.NameLists;
import io.nightgrid.kubectl.DesktopPoolView;
import io.nightgrid.kubectl.NodeView;
import java.util.List;

/** Finds the desktops that no pool selects. It goes by labels, so it needs no operator. */
final class PoolMembershipCheck {

  private PoolMembershipCheck() {}

  static List<DoctorFinding> check(InspectedCluster cluster) {
    List<NodeView> desktops = cluster.desktops();
    if (!cluster.installed() || desktops.isEmpty()) {
      return List.of();
    }
    List<DesktopPoolView> pools = new SiteInventory(cluster.kubectl()).pools();
    List<String> outside =
        desktops.stream()
            .filter(desktop -> pools.stream().noneMatch(pool -> selects(pool, desktop)))
            .map(NodeView::name)
            .toList();
    if (outside.isEmpty()) {
      return List.of();
    }
    String message =
        "These are in no pool, so they are neither lent nor observed: %s."
            .formatted(NameLists.abridge(outside));
    String remedy =
        "Give them a pool's labels, under labels in agent.yaml, or widen its spec.nodeSelector. See the selectors:";
    return List.of(
        DoctorFinding.problemIf(outside.size() == desktops.size(), message, remedy)
            .withCommand(
                "get desktoppools -o custom-columns=POOL:.metadata.name,SELECTS:.spec.nodeSelector"));
  }

  private static boolean selects(DesktopPoolView pool, NodeView desktop) {
    var selector = pool.spec().nodeSelector();
    return selector == null
        || desktop.metadata().labels().entrySet().containsAll(selector.matchLabels().entrySet());
  }
}
