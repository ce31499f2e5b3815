package io.nightgrid.operator.controller.explain;

import static java.util.Objects.requireNonNull;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The objects that wait for an answer, each at most once. Namespaces take turns, so that one which
 * asks about thousands of jobs delays only itself.
 */
final class ExplainRequestQueue {
  private final Map<Optional<String>, Set<ResourceID>> byNamespace = new LinkedHashMap<>();

  synchronized void add(ResourceID object) {
    byNamespace.computeIfAbsent(object.getNamespace(), any -> new LinkedHashSet<>()).add(object);
  }

  synchronized List<ResourceID> take(int max) {
    var taken = new ArrayList<ResourceID>();
    while (taken.size() < max && !byNamespace.isEmpty()) {
      Optional<String> namespace = byNamespace.keySet().iterator().next();
      Set<ResourceID> waiting = requireNonNull(byNamespace.remove(namespace));
      ResourceID first = waiting.iterator().next();
      waiting.remove(first);
      taken.add(first);
      if (!waiting.isEmpty()) {
        byNamespace.put(namespace, waiting);
      }
    }
    return taken;
  }
}
