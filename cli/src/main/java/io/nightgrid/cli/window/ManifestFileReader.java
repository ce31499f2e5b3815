package io.nightgrid.cli.window;

import io.nightgrid.cli.command.CommandException;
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
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads a file as kubectl does: YAML or JSON, with any number of documents, anchors and Lists. */
final class ManifestFileReader {
  private static final int MAX_MEBIBYTES = 3;

  private ManifestFileReader() {}

  /** Returns the objects in the file, with every scalar as it was written. */
  static List<Map<?, ?>> read(Path file) {
    var options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    var unused = new DumperOptions();
    var yaml =
        new Yaml(
            new SafeConstructor(options),
            new Representer(unused),
            unused,
            options,
            new PlainScalarResolver());
    var objects = new ArrayList<Map<?, ?>>();
    try {
      for (Object document : yaml.loadAll(new ByteArrayInputStream(bytes(file)))) {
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
          file,
          "line %d is not valid YAML (%s). Correct it."
              .formatted(e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (YAMLException e) {
      throw refused(
          file,
          "this can't be read as YAML (%s). Save it as plain YAML in UTF-8."
              .formatted(e.getMessage()));
    }
  }

  static CommandException refused(Path file, String problem) {
    return CommandException.refused(
        (isStandardInput(file) ? "Standard input" : file) + ": " + problem);
  }

  private static boolean isStandardInput(Path file) {
    return file.toString().equals("-");
  }

  private static byte[] bytes(Path file) {
    int maxBytes = MAX_MEBIBYTES << 20;
    try (InputStream in = isStandardInput(file) ? System.in : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw refused(
            file, "this is over %d MiB. Give the TimeWindow by itself.".formatted(MAX_MEBIBYTES));
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw refused(file, "there is no such file. Check the path.");
    } catch (AccessDeniedException e) {
      throw refused(file, "you may not read this file. Check its permissions.");
    } catch (IOException e) {
      throw refused(file, "this can't be read (%s). Name a YAML file.".formatted(e.getMessage()));
    }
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
