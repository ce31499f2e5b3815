package io.nightgrid.cli.shell;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads resources as JSON trees, without their {@code managedFields}. Those are half of a list's
 * bytes, and kubectl hides them too.
 */
public final class Trees {
  private static final JsonFactory JSON = new JsonFactory();
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Trees() {}

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  /** Returns a missing node if the text is blank. */
  public static JsonNode read(String text) {
    List<JsonNode> values = readAll(text);
    return values.isEmpty() ? NODES.missingNode() : values.get(0);
  }

  /** Reads values that follow one another, as kubectl prints many objects that it has written. */
  public static List<JsonNode> readAll(String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      var values = new ArrayList<JsonNode>();
      while (parser.nextToken() != null) {
        values.add(value(parser));
      }
      return values;
    } catch (IOException e) {
      throw new CommandException(
          ExitCode.UNAVAILABLE, "kubectl printed something that is no JSON.", e);
    }
  }

  /** Reads one value, and then to the end, where a failure of the writer shows. */
  public static JsonNode whole(InputStream stream) throws IOException {
    JsonNode value = next(parser(stream));
    stream.transferTo(OutputStream.nullOutputStream());
    return value;
  }

  public static JsonParser parser(InputStream stream) throws IOException {
    return JSON.createParser(stream).disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
  }

  /** Reads one value and nothing beyond it. Returns a missing node at the end of the input. */
  public static JsonNode next(JsonParser parser) throws IOException {
    return parser.nextToken() == null ? NODES.missingNode() : value(parser);
  }

  private static JsonNode value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> fields(parser);
      case START_ARRAY -> items(parser);
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT -> NODES.numberNode(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  private static JsonNode fields(JsonParser parser) throws IOException {
    ObjectNode object = object();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("managedFields")) {
        parser.skipChildren();
      } else {
        object.set(name, value(parser));
      }
    }
    return object;
  }

  private static JsonNode items(JsonParser parser) throws IOException {
    ArrayNode array = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(value(parser));
    }
    return array;
  }
}
