package io.nightgrid.cli.window;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.nightgrid.scheduler.calendar.InvalidWindowException;
import io.nightgrid.scheduler.calendar.RawWindowSpec;
import io.nightgrid.scheduler.calendar.WindowSpecParser;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds one TimeWindow among a file's manifests, and reads it. */
final class TimeWindowFileReader {
  private TimeWindowFileReader() {}

  static TimeWindowPreview read(Path file, @Nullable String wanted) {
    List<Map<?, ?>> windows =
        ManifestFileReader.read(file).stream()
            .filter(object -> "TimeWindow".equals(object.get("kind")))
            .toList();
    if (windows.isEmpty()) {
      throw ManifestFileReader.refused(
          file, "no document has kind: TimeWindow. Name the file that you apply.");
    }
    List<Map<?, ?>> named =
        windows.stream().filter(window -> wanted == null || wanted.equals(name(window))).toList();
    if (named.stream().map(TimeWindowFileReader::name).distinct().count() != 1) {
      throw ManifestFileReader.refused(
          file,
          "its TimeWindows are %s. Choose one with --name."
              .formatted(windows.stream().map(TimeWindowFileReader::name).collect(joining(", "))));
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
      throw ManifestFileReader.refused(file, lead + e.getMessage());
    } catch (IllegalArgumentException e) {
      if (e.getCause() instanceof JsonMappingException cause) {
        throw ManifestFileReader.refused(file, lead + field(cause) + " " + problem(cause));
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
    return e.getPath().stream()
        .limit(4)
        .map(
            step ->
                step.getFieldName() == null
                    ? "[" + step.getIndex() + "]"
                    : "." + step.getFieldName())
        .collect(joining("", "spec", ""));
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
}
