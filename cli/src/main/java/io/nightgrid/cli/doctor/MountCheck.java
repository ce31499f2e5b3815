package io.nightgrid.cli.doctor;

import io.nightgrid.common.NameLists;
import io.nightgrid.kubectl.NodeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the desktops that lack a network mount which at least half of their pool has. */
final class MountCheck {

  private MountCheck() {}

  static List<DoctorFinding> check(InspectedCluster cluster) {
    var findings = new ArrayList<DoctorFinding>();
    cluster.desktopsByPool().forEach((pool, desktops) -> findings.addAll(check(pool, desktops)));
    return findings;
  }

  private static List<DoctorFinding> check(String pool, List<NodeView> desktops) {
    var mountsByHost = new TreeMap<String, List<String>>();
    desktops.forEach(
        host -> host.inventory().ifPresent(found -> mountsByHost.put(host.name(), found.mounts())));
    var paths = new TreeSet<String>();
    mountsByHost.values().forEach(paths::addAll);
    var findings = new ArrayList<DoctorFinding>();
    for (String path : paths) {
      List<String> lacking =
          mountsByHost.entrySet().stream()
              .filter(
                  host ->
                      host.getValue().stream().noneMatch(own -> (path + "/").startsWith(own + "/")))
              .map(Map.Entry::getKey)
              .toList();
      if (!lacking.isEmpty() && 2 * lacking.size() <= mountsByHost.size()) {
        findings.add(
            DoctorFinding.warning(
                "In pool %s, %s is mounted on all desktops but %s."
                    .formatted(pool, path, NameLists.abridge(lacking)),
                "If jobs use it, mount it there under the same path."));
      }
    }
    return findings;
  }
}
