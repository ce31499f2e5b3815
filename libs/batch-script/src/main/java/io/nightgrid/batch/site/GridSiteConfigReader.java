package io.nightgrid.batch.site;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonMappingException.Reference;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * Reads a site's config. Keys match in any letter case, and an error names the file and the line.
 */
final class GridSiteConfigReader {
  private static final int MAX_BYTES = 1 << 20;
  private static final YAMLMapper YAML = mapper();

  private final @Nullable Path file;
  private final Map<String, Integer> keyLines = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private GridSiteConfigReader(@Nullable Path file) {
    this.file = file;
  }

  /** Without a file, every setting has its default. */
  static GridSiteConfig read(@Nullable Path file) {
    String text = file == null ? "" : UntrustedText.readFile(file, MAX_BYTES);
    return new GridSiteConfigReader(file).bind(text);
  }

  private GridSiteConfig bind(String text) {
    try {
      GridSiteConfig bound = indexKeys(text) ? YAML.readValue(text, GridSiteConfig.class) : null;
      return bound != null ? bound : YAML.readValue("{}", GridSiteConfig.class);
    } catch (JsonMappingException e) {
      throw explain(e);
    } catch (IOException e) {
      if (e.getCause() instanceof MarkedYAMLException syntax) {
        throw notYaml(syntax.getProblemMark().getLine() + 1, syntax.getProblem());
      }
      String problem =
          e instanceof JacksonException jackson ? jackson.getOriginalMessage() : e.getMessage();
      throw new BatchScriptException(
          "%s can't be read: %s. Correct it.".formatted(file, problem), e);
    }
  }

  /**
   * Notes each key's line, since Jackson finds an unknown key only at the end of a record, and
   * refuses a repeated key.
   *
   * @return whether the text holds a document
   */
  private boolean indexKeys(String text) throws IOException {
    try (JsonParser parser = YAML.createParser(text)) {
      int documents = 0;
      while (parser.nextToken() != null) {
        int line = parser.currentTokenLocation().getLineNr();
        JsonStreamContext context = parser.getParsingContext();
        if (parser.hasToken(JsonToken.FIELD_NAME)
            && keyLines.put(context.pathAsPointer().toString(), line) != null) {
          throw error(line, UntrustedText.quote(parser.getText()) + " is given twice. Remove one.");
        }
        if (context.inRoot() && ++documents > 1) {
          throw notYaml(line, "it holds a second document");
        }
      }
      return documents > 0;
    }
  }

  private BatchScriptException explain(JsonMappingException e) {
    List<String> keys =
        e.getPath().stream().map(Reference::getFieldName).filter(Objects::nonNull).toList();
    int line = e.getLocation().getLineNr();
    if (e instanceof UnrecognizedPropertyException unknown) {
      String known =
          unknown.getKnownPropertyIds().stream()
              .map(String::valueOf)
              .sorted(String.CASE_INSENSITIVE_ORDER)
              .collect(Collectors.joining(", "));
      return error(
          keyLines.getOrDefault("/" + String.join("/", keys), line),
          "%s is no setting here. Use one of %s."
              .formatted(UntrustedText.quote(unknown.getPropertyName()), known));
    }
    String problem =
        e instanceof MismatchedInputException
            ? "This is no list of settings. Write lines such as \"name: value\"."
            : e.getOriginalMessage();
    return error(
        line,
        keys.isEmpty() ? problem : UntrustedText.quote(String.join(".", keys)) + ": " + problem);
  }

  private BatchScriptException notYaml(int line, String problem) {
    return error(line, "This is not valid YAML: %s. Correct the line.".formatted(problem));
  }

  private BatchScriptException error(int line, String message) {
    return new BatchScriptException("%s:%d: %s".formatted(file, line, message));
  }

  private static YAMLMapper mapper() {
    // The format is replaced by that of each setting.
    var scalars = new GridSettingFormat.Deserializer(GridSettingFormat.WORD);
    var types = new HashMap<Class<?>, JsonDeserializer<?>>();
    List.of(String.class, Integer.class, Double.class, Boolean.class, SizeUnit.class)
        .forEach(type -> types.put(type, scalars));
    // The plain factory would take an alias for the text of its name.
    return YAMLMapper.builder(new YAMLAnchorReplayingFactory())
        .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
        .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        .addModule(new SimpleModule("settings", Version.unknownVersion(), types))
        .build();
  }
}
