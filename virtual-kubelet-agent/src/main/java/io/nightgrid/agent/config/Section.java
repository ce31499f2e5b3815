package io.nightgrid.agent.config;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One YAML mapping, read key by key. Values reach their parser as typed, so {@code no} and {@code
 * 1.10} stay text. A parser refuses one with an {@link IllegalArgumentException}, to which this
 * class adds the file, line and key.
 */
final class Section {
  private final Path file;
  private final String prefix;
  private final Map<String, NodeTuple> entries = new LinkedHashMap<>();

  Section(Path file, String prefix, @Nullable Node node) {
    this.file = file;
    this.prefix = prefix;
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        String key = parse("", entry.getKeyNode(), text -> text);
        if (entries.put(key, entry) != null) {
          throw wrong(key, entry.getKeyNode(), "This key is given twice. Remove one.");
        }
      }
    } else if (node != null) {
      throw wrong("", node, "Expected lines of the form \"key: value\".");
    }
  }

  /** Refuses any other key, so that a misspelt one never falls back to a default. */
  Section allowing(String... keys) {
    entries.forEach(
        (key, entry) -> {
          if (!List.of(keys).contains(key)) {
            throw wrong(
                key, entry.getKeyNode(), "No such key. Use " + String.join(", ", keys) + ".");
          }
        });
    return this;
  }

  Section section(String key) {
    return new Section(file, prefix + key + ".", valueOf(key).orElse(null));
  }

  <T> Optional<T> value(String key, Function<String, T> parser) {
    return valueOf(key).map(node -> parse(key, node, parser));
  }

  /** Reads a list that isn't empty. A lone value is a list of one. */
  <T> Optional<List<T>> list(String key, Function<String, T> parser) {
    return valueOf(key)
        .map(
            node -> {
              List<Node> items = node instanceof SequenceNode all ? all.getValue() : List.of(node);
              if (items.isEmpty()) {
                throw wrong(key, node, "The list is empty. Give at least one entry.");
              }
              return items.stream().map(item -> parse(key, item, parser)).toList();
            });
  }

  /** Reads a list, for which the word {@code none} means an empty one. */
  <T> Optional<List<T>> listOrNone(String key, Function<String, T> parser) {
    return isNone(key) ? Optional.of(List.of()) : list(key, parser);
  }

  /** Reads a value, for which the word {@code none} means null. */
  <T> @Nullable T valueOrNone(String key, Function<String, T> parser, @Nullable T fallback) {
    return isNone(key) ? null : value(key, parser).orElse(fallback);
  }

  /** Reads a mapping with free keys. */
  Map<String, String> pairs(UnaryOperator<String> keys, UnaryOperator<String> values) {
    var pairs = new TreeMap<String, String>();
    entries.forEach(
        (key, entry) ->
            pairs.put(
                parse(key, entry.getKeyNode(), keys), parse(key, entry.getValueNode(), values)));
    return Map.copyOf(pairs);
  }

  AgentConfigException missing(String key, String remedy) {
    NodeTuple blank = entries.get(key);
    return blank == null
        ? new AgentConfigException("%s: %s%s is missing. %s".formatted(file, prefix, key, remedy))
        : wrong(key, blank.getKeyNode(), "The value is missing. " + remedy);
  }

  private boolean isNone(String key) {
    return valueOf(key).orElse(null) instanceof ScalarNode word
        && word.getValue().equalsIgnoreCase("none");
  }

  private Optional<Node> valueOf(String key) {
    return Optional.ofNullable(entries.get(key))
        .map(NodeTuple::getValueNode)
        .filter(node -> !node.getTag().equals(Tag.NULL));
  }

  private <T> T parse(String key, Node node, Function<String, T> parser) {
    if (!(node instanceof ScalarNode scalar)) {
      throw wrong(key, node, "Expected one value, not a list or a mapping.");
    }
    try {
      return parser.apply(scalar.getValue().strip());
    } catch (IllegalArgumentException e) {
      throw wrong(key, node, String.valueOf(e.getMessage()));
    }
  }

  private AgentConfigException wrong(String key, Node node, String problem) {
    String name = (prefix + key).replaceFirst("\\.$", "");
    return new AgentConfigException(
        "%s, line %d: %s%s"
            .formatted(
                file,
                node.getStartMark().getLine() + 1,
                name.isEmpty() ? "" : name + ": ",
                problem));
  }
}
