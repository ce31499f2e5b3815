package io.nightgrid.cli.window;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.type.TypeReference;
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
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds one TimeWindow among some manifests, and reads it as the operator would.
 *
 * @param origin says in messages where the manifests are from
 */
record TimeWindowReader(String origin, List<Map<?, ?>> manifests) {
  static TimeWindowReader of(Kubectl kubectl) {
    JsonNode items = kubectl.getRaw(ApiKind.TIME_WINDOW.path("")).path("items");
    if (items.isEmpty()) {
      throw CommandException.refused("The cluster has no TimeWindow. Name a manifest with -f.");
    }
    return new TimeWindowReader(
        "The cluster", new ObjectMapper().convertValue(items, new TypeReference<>() {}));
  }

  static TimeWindowReader of(Path file) {
    var reader = new ManifestFileReader(file);
    return new TimeWindowReader(reader.origin(), reader.read());
  }

  TimeWindowPreview read(@Nullable String wanted) {
    List<Map<?, ?>> windows =
        manifests.stream().filter(object -> "TimeWindow".equals(object.get("kind"))).toList();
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

  private CommandException refused(String problem) {
    return CommandException.refused(origin + ": " + problem);
  }
}
