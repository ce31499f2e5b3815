package io.nightgrid.kubectl;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the API server's JSON into trees, and converts between trees and records. */
public final class ApiJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .registerModule(EmptyValueInstantiator.module())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

  private ApiJson() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** Returns a record, map or enum constant as the API spells it, without its null fields. */
  public static JsonNode toTree(Object value) {
    return MAPPER.valueToTree(value);
  }

  /**
   * Binds a tree to a record, whatever the tree holds, so that one odd object can't break a whole
   * listing. Fields that are unknown or of the wrong form are skipped. An absent field is null only
   * if its component is {@code @Nullable}, and otherwise empty.
   */
  public static <T> T bind(JsonNode tree, Class<T> type) {
    try {
      return MAPPER.treeToValue(tree.isObject() ? tree : object(), type);
    } catch (JsonMappingException e) {
      JsonNode rest = tree.deepCopy();
      if (!removeField(rest, e.getPath())) {
        throw new UncheckedIOException(e);
      }
      return bind(rest, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the items of a Kubernetes list. */
  public static Stream<JsonNode> items(JsonNode list) {
    return list.path("items").valueStream();
  }

  public static <T> List<T> bindItems(JsonNode list, Class<T> type) {
    return items(list).map(item -> bind(item, type)).toList();
  }

  /** Returns nothing for a timestamp that is absent or malformed. */
  public static Optional<Instant> instant(@Nullable String text) {
    try {
      return text == null || text.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(text));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** Returns a missing node if the text is blank. */
  public static JsonNode read(String text) {
    List<JsonNode> values = readAll(text);
    return values.isEmpty() ? MAPPER.missingNode() : values.get(0);
  }

  /** Reads values that follow one another, as kubectl prints many objects that it has written. */
  public static List<JsonNode> readAll(String text) {
    try (JsonParser parser = new WithoutManagedFields(MAPPER.createParser(text))) {
      var values = new ArrayList<JsonNode>();
      for (JsonNode value = next(parser); !value.isMissingNode(); value = next(parser)) {
        values.add(value);
      }
      return values;
    } catch (IOException e) {
      throw notJson(e);
    }
  }

  /** Keeps {@code metadata.managedFields}, which every other method here drops. */
  public static JsonNode readWithManagedFields(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (IOException e) {
      throw notJson(e);
    }
  }

  /** Reads one value, and then to the end, where a failure of the writer shows. */
  public static JsonNode readToEnd(InputStream stream) throws IOException {
    JsonNode value = next(parser(stream));
    stream.transferTo(OutputStream.nullOutputStream());
    return value;
  }

  public static JsonParser parser(InputStream stream) throws IOException {
    return new WithoutManagedFields(
        MAPPER.createParser(stream).disable(JsonParser.Feature.AUTO_CLOSE_SOURCE));
  }

  /** Reads one value and nothing beyond it. Returns a missing node at the end of the input. */
  public static JsonNode next(JsonParser parser) throws IOException {
    return parser.nextToken() == null ? MAPPER.missingNode() : MAPPER.readTree(parser);
  }

  /** Removes the innermost field on the path, and says whether there was one. */
  private static boolean removeField(JsonNode node, List<JsonMappingException.Reference> path) {
    if (path.isEmpty()) {
      return false;
    }
    String field = path.get(0).getFieldName();
    JsonNode child = field == null ? node.path(path.get(0).getIndex()) : node.path(field);
    return removeField(child, path.subList(1, path.size()))
        || (field != null && node instanceof ObjectNode object && object.remove(field) != null);
  }

  private static KubectlException notJson(IOException cause) {
    return new KubectlException(
        KubectlException.Kind.NOT_JSON, "kubectl printed something that is no JSON.", cause);
  }

  /** Managed fields are half of a list's bytes, and kubectl hides them too. */
  private static final class WithoutManagedFields extends JsonParserDelegate {
    WithoutManagedFields(JsonParser parser) {
      super(parser);
    }

    @Override
    public @Nullable String nextFieldName() throws IOException {
      String name = delegate.nextFieldName();
      if ("managedFields".equals(name)
          && "metadata".equals(getParsingContext().getParent().getCurrentName())) {
        delegate.nextToken();
        delegate.skipChildren();
        return delegate.nextFieldName();
      }
      return name;
    }
  }
}
