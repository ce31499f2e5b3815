package io.nightgrid.e2e.cluster;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.util.function.BiConsumer;
import org.apache.commons.io.function.Uncheck;

/** One YAML document, and changed copies of it. Fields are named by JSON pointers. */
public final class YamlDocument {
  private static final YAMLMapper YAML = new YAMLMapper();

  private final ObjectNode root;

  private YamlDocument(ObjectNode root) {
    this.root = root;
  }

  public static YamlDocument parse(String yaml) {
    return new YamlDocument(Uncheck.get(() -> YAML.readValue(yaml, ObjectNode.class)));
  }

  public YamlDocument with(String pointer, Object value) {
    return changed(pointer, (parent, field) -> parent.set(field, YAML.valueToTree(value)));
  }

  public YamlDocument without(String pointer) {
    return changed(pointer, ObjectNode::remove);
  }

  public String text(String pointer) {
    return root.requiredAt(pointer).asText();
  }

  public String yaml() {
    return Uncheck.get(() -> YAML.writeValueAsString(root));
  }

  private YamlDocument changed(String pointer, BiConsumer<ObjectNode, String> change) {
    JsonPointer path = JsonPointer.compile(pointer);
    ObjectNode copy = root.deepCopy();
    change.accept(copy.withObject(path.head()), path.last().getMatchingProperty());
    return new YamlDocument(copy);
  }
}
