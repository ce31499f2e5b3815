package io.nightgrid.batch.site;

import io.nightgrid.batch.BatchException;
import io.nightgrid.batch.UntrustedText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One mapping of the config. Keys match in any letter case. Values stay text as typed, so that a
 * name such as 7.10 is not taken for a number.
 */
final class GridSiteSection {
  private final String file;
  private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
  private final Set<String> asked = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  GridSiteSection(String file, @Nullable Node node) {
    this.file = file;
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        String key = text(entry.getKeyNode(), new Form(".+", "a name"));
        if (entries.put(key.toLowerCase(Locale.ROOT), entry) != null) {
          throw fault(
              entry.getKeyNode(), UntrustedText.quote(key) + " is given twice. Remove one.");
        }
      }
    } else if (node != null && !node.getTag().equals(Tag.NULL)) {
      throw fault(node, "This is no list of settings. Write lines such as \"name: value\".");
    }
  }

  Set<String> keys() {
    return entries.keySet();
  }

  GridSiteSection section(String key) {
    return new GridSiteSection(file, node(key).orElse(null));
  }

  Optional<String> value(String key, Form form) {
    return node(key).map(node -> text(node, form));
  }

  List<String> list(String key, Form form) {
    return node(key).stream()
        .flatMap(
            node -> (node instanceof SequenceNode all ? all.getValue() : List.of(node)).stream())
        .map(item -> text(item, form))
        .toList();
  }

  /** Once every setting has been asked for: refuses the keys that are none. */
  void refuseOthers() {
    entries.forEach(
        (key, entry) -> {
          if (!asked.contains(key)) {
            throw fault(
                entry.getKeyNode(),
                "%s is no setting here. Use one of %s."
                    .formatted(UntrustedText.quote(key), String.join(", ", asked)));
          }
        });
  }

  private Optional<Node> node(String key) {
    asked.add(key);
    return Optional.ofNullable(entries.get(key.toLowerCase(Locale.ROOT)))
        .map(NodeTuple::getValueNode)
        .filter(node -> !node.getTag().equals(Tag.NULL));
  }

  private String text(Node node, Form form) {
    if (!(node instanceof ScalarNode scalar)) {
      throw fault(node, "One value belongs here. Give %s.".formatted(form.meaning()));
    }
    if (!scalar.getValue().matches(form.pattern())) {
      throw fault(
          node,
          "%s won't do. Give %s."
              .formatted(UntrustedText.quote(scalar.getValue()), form.meaning()));
    }
    return scalar.getValue();
  }

  private BatchException fault(Node at, String words) {
    return new BatchException("%s:%d: %s".formatted(file, at.getStartMark().getLine() + 1, words));
  }

  /** What a value must look like, as a pattern and in words. */
  record Form(String pattern, String meaning) {}
}
