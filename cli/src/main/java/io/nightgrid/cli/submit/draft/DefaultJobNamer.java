package io.nightgrid.cli.submit.draft;

import static io.nightgrid.cli.job.JobNameSanitizer.sanitize;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.nightgrid.cli.job.JobNameSanitizer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Chooses the names of jobs for which the user gives none. */
public final class DefaultJobNamer {
  /** File names that say nothing of the model. */
  private static final Set<String> GENERIC = Set.of("main", "master", "input", "in", "run");

  private DefaultJobNamer() {}

  /** Returns "door" for door/main.k, and "door-left" for door/left.k. */
  static String ofInput(Path file) {
    if (Files.isDirectory(file)) {
      return ofFolder(file);
    }
    String folder = ofFolder(SubmitPathResolver.folderOf(file));
    String stem = stem(file);
    if (GENERIC.contains(stem.toLowerCase(Locale.ROOT))) {
      return folder;
    }
    String own = sanitize(stem);
    return own.startsWith(folder) ? own : sanitize(folder + "-" + own);
  }

  public static String ofFolder(Path folder) {
    return folder.getFileName() == null ? "job" : sanitize(folder.getFileName().toString());
  }

  /** Returns a different name for each input, from the parts of its path that differ. */
  static List<String> ofVariants(Path common, List<Path> inputs) {
    boolean oneFileName = inputs.stream().map(Path::getFileName).distinct().count() == 1;
    boolean oneStem = inputs.stream().map(DefaultJobNamer::stem).distinct().count() == 1;
    var spellings = new ArrayList<String>();
    for (Path input : inputs) {
      Path folder = common.relativize(input).getParent();
      String leaf = oneStem && !oneFileName ? input.getFileName().toString() : stem(input);
      spellings.add(folder == null ? leaf : folder + (oneFileName ? "" : "-" + leaf));
    }
    return distinct(
        spellings, inputs.stream().map(input -> common.relativize(input).toString()).toList());
  }

  /** Returns a different name for each set of values: "300" or "300-0.5". */
  static List<String> ofValues(List<Map<String, String>> values) {
    return distinct(
        values.stream()
            .map(
                each ->
                    each.values().stream()
                        .map(value -> sanitize(value.replaceFirst("^-(?=[.\\d])", "minus-")))
                        .collect(Collectors.joining("-")))
            .toList(),
        values.stream().map(Object::toString).toList());
  }

  /**
   * Where several variants would get one name, it goes to the one that is spelled so, and the
   * others get a checksum of their identity. A number would pass for a part of the variant's own
   * name.
   */
  private static List<String> distinct(List<String> spellings, List<String> identities) {
    Map<String, Long> uses =
        spellings.stream().collect(groupingBy(JobNameSanitizer::sanitize, counting()));
    var names = new ArrayList<String>();
    for (int index = 0; index < spellings.size(); index++) {
      String name = sanitize(spellings.get(index));
      boolean isOwn =
          uses.getOrDefault(name, 0L) == 1
              || (name.equals(spellings.get(index)) && Collections.frequency(spellings, name) == 1);
      int checksum = identities.get(index).hashCode();
      names.add(isOwn ? name : name + "-" + HexFormat.of().toHexDigits(checksum));
    }
    return names;
  }

  /** The first of a name has no number. */
  static String numbered(String name, int number) {
    return number == 1 ? name : sanitize(name + "-" + number);
  }

  private static String stem(Path file) {
    String name = file.getFileName().toString();
    return Files.isDirectory(file) ? name : name.replaceFirst("(?<=.)\\.[^.]*$", "");
  }
}
