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

/**
 * Reads a file as kubectl does: YAML or JSON, with any number of documents, anchors and Lists.
 * Every scalar stays as it was written.
 *
 * @param file is "-" for standard input
 */
record ManifestFileReader(Path file) {
  private static final int MAX_MEBIBYTES = 3;

  /** Names the file in messages. */
  String origin() {
    return isStandardInput() ? "Standard input" : file.toString();
  }

  List<Map<?, ?>> read() {
    var options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    var unused = new DumperOptions();
    var constructor = new SafeConstructor(options);
    var yaml =
        new Yaml(constructor, new Representer(unused), unused, options, new PlainScalarResolver());
    var objects = new ArrayList<Map<?, ?>>();
    try {
      for (Object document : yaml.loadAll(new ByteArrayInputStream(readBytes()))) {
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

  private byte[] readBytes() {
    int maxBytes = MAX_MEBIBYTES << 20;
    try (InputStream in = isStandardInput() ? System.in : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw refused(
            "this is over %d MiB. Give the TimeWindow by itself.".formatted(MAX_MEBIBYTES));
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw refused("there is no such file. Check the path.");
    } catch (AccessDeniedException e) {
      throw refused("you may not read this file. Check its permissions.");
    } catch (IOException e) {
      throw refused("this can't be read (%s). Name a YAML file.".formatted(e.getMessage()));
    }
  }

  private boolean isStandardInput() {
    return file.toString().equals("-");
  }

  private CommandException refused(String problem) {
    return CommandException.refused(origin() + ": " + problem);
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
