package io.nightgrid.cli.window;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.scheduler.calendar.InvalidWindowException;
import io.nightgrid.scheduler.calendar.RawWindowSpec;
import io.nightgrid.scheduler.calendar.WindowSpecParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Finds one TimeWindow among some manifests, and reads it as the operator would.
 *
 * @param origin says in messages where the manifests are from
 */
record TimeWindowReader(String origin, Supplier<byte[]> bytes) {
  private static final int MAX_MEBIBYTES = 3;

  static TimeWindowReader of(Kubectl kubectl) {
    JsonNode list = kubectl.getRaw(ApiKind.TIME_WINDOW.path(""));
    if (list.path("items").isEmpty()) {
      throw CommandException.refused("The cluster has no TimeWindow. Name a manifest with -f.");
    }
    return new TimeWindowReader("The cluster", () -> list.toString().getBytes(UTF_8));
  }

  static TimeWindowReader of(Path file) {
    boolean isStandardInput = file.toString().equals("-");
    String origin = isStandardInput ? "Standard input" : file.toString();
    return new TimeWindowReader(
        origin,
        () -> readAll(origin, () -> isStandardInput ? System.in : Files.newInputStream(file)));
  }

  TimeWindowPreview read(@Nullable String wanted) {
    List<Map<?, ?>> windows =
        manifests().stream().filter(object -> "TimeWindow".equals(object.get("kind"))).toList();
    if (windows.isEmpty()) {
      throw refused("no document has kind: TimeWindow. Name the file that you apply.");
    }
    List<Map<?, ?>> named =
        windows.stream().filter(window -> wanted == null || wanted.equals(name(window))).toList();
    if (named.stream().map(TimeWindowReader::name).distinct().count() != 1) {
      throw refused(
          "its TimeWindows are %s. Choose one with --name."
              .formatted(windows.stream().map(TimeWindowReader::name).collect(joining(", "))));
    }
    // Of two documents for one object, the later is applied last.
    Map<?, ?> window = named.get(named.size() - 1);
    String lead = "in TimeWindow %s, ".formatted(name(window));
    Object spec = Objects.requireNonNullElse(window.get("spec"), Map.of());
    try {
      return new TimeWindowPreview(
          name(window),
          WindowSpecParser.parse(new ObjectMapper().convertValue(spec, RawWindowSpec.class)));
    } catch (InvalidWindowException e) {
      throw refused(lead + e.getMessage());
    } catch (IllegalArgumentException e) {
      if (e.getCause() instanceof JsonMappingException cause) {
        throw refused(lead + field(cause) + " " + problem(cause));
      }
      throw e;
    }
  }

  private static String name(Map<?, ?> object) {
    return object.get("metadata") instanceof Map<?, ?> metadata
            && metadata.get("name") instanceof String name
        ? name
        : "(unnamed)";
  }

  private static String field(JsonMappingException e) {
    var field = new StringBuilder("spec");
    for (var step : e.getPath().stream().limit(4).toList()) {
      String name = step.getFieldName();
      field.append(name == null ? "[" + step.getIndex() + "]" : "." + name);
    }
    return field.toString();
  }

  private static String problem(JsonMappingException e) {
    if (e instanceof UnrecognizedPropertyException unknown) {
      return unknown.getKnownPropertyIds().stream()
          .map(String::valueOf)
          .sorted()
          .collect(joining(", ", "is no field. Use ", "."));
    }
    if (e instanceof MismatchedInputException mismatch
        && mismatch.getTargetType() != null
        && List.class.isAssignableFrom(mismatch.getTargetType())) {
      return "must be a list. Put it in square brackets.";
    }
    return "has the wrong form. See: kubectl explain timewindow.spec --recursive";
  }

  /**
   * Reads the file as kubectl does: YAML or JSON, with any number of documents, anchors and Lists.
   * Every scalar stays as it was written.
   */
  private List<Map<?, ?>> manifests() {
    var options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    var unused = new DumperOptions();
    var constructor = new SafeConstructor(options);
    var yaml =
        new Yaml(constructor, new Representer(unused), unused, options, new PlainScalarResolver());
    var objects = new ArrayList<Map<?, ?>>();
    try {
      for (Object document : yaml.loadAll(new ByteArrayInputStream(bytes.get()))) {
        if (document instanceof Map<?, ?> object) {
          List<?> items = object.get("items") instanceof List<?> list ? list : List.of(object);
          items.stream()
              .filter(Map.class::isInstance)
              .forEach(item -> objects.add((Map<?, ?>) item));
        }
      }
      return objects;
    } catch (MarkedYAMLException e) {
      throw refused(
          "line %d is not valid YAML (%s). Correct it."
              .formatted(e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (YAMLException e) {
      throw refused(
          "this can't be read as YAML (%s). Save it as plain YAML in UTF-8."
              .formatted(e.getMessage()));
    }
  }

  private CommandException refused(String problem) {
    return refused(origin, problem);
  }

  private static CommandException refused(String origin, String problem) {
    return CommandException.refused(origin + ": " + problem);
  }

  private static byte[] readAll(String origin, Opener opener) {
    int maxBytes = MAX_MEBIBYTES << 20;
    try (InputStream in = opener.open()) {
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw refused(
            origin, "this is over %d MiB. Give the TimeWindow by itself.".formatted(MAX_MEBIBYTES));
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw refused(origin, "there is no such file. Check the path.");
    } catch (AccessDeniedException e) {
      throw refused(origin, "you may not read this file. Check its permissions.");
    } catch (IOException e) {
      throw refused(origin, "this can't be read (%s). Name a YAML file.".formatted(e.getMessage()));
    }
  }

  private interface Opener {
    InputStream open() throws IOException;
  }

  /** YAML 1.1 would take 19:00 for a number and 2026-12-25 for an instant. kubectl does neither. */
  private static final class PlainScalarResolver extends Resolver {
    @Override
    protected void addImplicitResolvers() {
      addImplicitResolver(Tag.MERGE, MERGE, "<");
      addImplicitResolver(Tag.NULL, NULL, "~nN\0");
      addImplicitResolver(Tag.NULL, EMPTY, null);
    }
  }
}
