package io.nightgrid.batch.lsf;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.TranslatedJob;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.batch.site.SizeUnit;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Turns directives into a DynaJob. What the job runs is for the caller to add. */
public final class LsfJobTranslator {
  /** The annotation that holds the value of -J as it was written. */
  public static final String LSF_NAME_ANNOTATION = "nightgrid.io/lsf-name";

  /** The label that holds the value of -G. */
  public static final String VO_LABEL = "nightgrid.io/vo";

  private static final List<String> SIGNALS =
      List.of("HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "URG", "XCPU");
  private static final String LABEL_VALUE = "[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?";
  private static final int MAX_NAME = 63;

  /** Less than any shell needs, so the user has thought of another unit. */
  private static final long IMPLAUSIBLY_LOW_MEMORY = 64 * SizeUnit.MB.bytes();

  private final List<String> warnings = new ArrayList<>();
  private final ObjectNode job = JsonNodeFactory.instance.objectNode();
  private final ObjectNode metadata;
  private final ObjectNode spec;
  private final BsubOptions options;
  private final GridSiteConfig site;

  private LsfJobTranslator(List<BatchDirective> directives, GridSiteConfig site) {
    this.site = site;
    this.options = new BsubOptions(directives, warnings);
    job.put("apiVersion", "nightgrid.io/v1alpha1").put("kind", "DynaJob");
    this.metadata = job.putObject("metadata");
    this.spec = job.putObject("spec");
  }

  /**
   * Translates, or refuses the first directive that can't be honored.
   *
   * @param name the job's, unless a directive gives one
   * @param folder where relative paths start
   */
  public static TranslatedJob of(
      List<BatchDirective> directives, String name, Path folder, GridSiteConfig site) {
    return new LsfJobTranslator(directives, site).translate(name, folder);
  }

  private TranslatedJob translate(String name, Path folder) {
    metadata.put("name", objectName(options.get("-J").map(this::jobName).orElse(name)));
    options.get("-G").ifPresent(group -> label(VO_LABEL, group));
    options.get("-P").ifPresent(project -> label("nightgrid.io/project", project));
    spec.put("solverName", site.solver());
    spec.putObject("storage").put("path", folder.toString());
    options.get("-q").ifPresent(this::queue);
    options.get("-H").ifPresent(hold -> spec.put("suspend", true));
    hosts();
    checkpoint();
    ObjectNode command = spec.putObject("command");
    times(command);
    new LsfFileTranslator(options, command, warnings).write(folder);
    return new TranslatedJob(job, warnings);
  }

  private String jobName(BatchDirective directive) {
    if (directive.value().contains("[")) {
      throw directive.refusal(
          "Nightgrid has no job arrays. Submit the script once for each index.");
    }
    metadata.withObjectProperty("annotations").put(LSF_NAME_ANNOTATION, directive.value());
    return directive.value();
  }

  private static String objectName(String text) {
    String plain =
        Normalizer.normalize(text, Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-");
    String name = plain.substring(0, Math.min(plain.length(), MAX_NAME)).replaceAll("^-|-$", "");
    return name.isEmpty() ? "job" : name;
  }

  private void label(String key, BatchDirective directive) {
    if (directive.value().matches(LABEL_VALUE)) {
      metadata.withObjectProperty("labels").put(key, directive.value());
    } else {
      warnings.add(
          directive.message("Ignored. Use up to 63 letters and digits, with _ . - inside."));
    }
  }

  private void queue(BatchDirective directive) {
    String[] names = directive.value().split("\\s+", -1);
    if (!names[0].matches(LABEL_VALUE)) {
      throw directive.refusal("This is no queue's name. See kubectl get jobqueues.");
    }
    if (names.length > 1) {
      warnings.add(directive.message("A job has one queue, so the first is used."));
    }
    spec.put("queueName", names[0]);
  }

  private void hosts() {
    var requirements = new LsfHostRequirements(options.get("-n").map(this::slots).orElse(1));
    spec.put("ranks", requirements.ranks());
    options.get("-M").ifPresent(limit -> requirements.rankMemory(memoryLimit(limit)));
    for (BatchDirective string : options.getAll("-R")) {
      new LsfResourceStringParser(string, site.units(), requirements, warnings).apply();
    }
    requirements.writeTo(spec);
    if (!requirements.isOnOneHost()) {
      warnIfGiven(
          "-n",
          "The slots may lie on several hosts, and the job runs on the first only."
              + " To keep them together, ask for span[hosts=1].");
    }
  }

  /**
   * In LSF, -wa warns a job before it is ended, and -r lets it be run again. A job that has both
   * saves its own state. One with -wa alone may only tidy up, and would never get to its end.
   */
  private void checkpoint() {
    Optional<BatchDirective> warning = options.get("-wa");
    boolean rerun = options.get("-r").filter(given -> given.option().equals("-r")).isPresent();
    if (warning.isPresent() && rerun) {
      spec.putObject("checkpoint").put("mode", "Self").put("signal", signal(warning.get()));
      return;
    }
    warnIfGiven("-wa", "Ignored. If the script saves its state, add -r.");
    warnIfGiven("-r", "Ignored. A job that loses its host always starts again.");
  }

  private void warnIfGiven(String option, String warning) {
    options.get(option).ifPresent(directive -> warnings.add(directive.message(warning)));
  }

  private static String signal(BatchDirective directive) {
    String name = directive.value().strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
    if (!SIGNALS.contains(name)) {
      throw directive.refusal("Name one of the signals %s.".formatted(String.join(", ", SIGNALS)));
    }
    return name;
  }

  private int slots(BatchDirective directive) {
    String[] range = directive.value().split(",", 2);
    int least = LsfQuantityParser.slots(directive, range[0].strip());
    int most = range.length == 1 ? least : LsfQuantityParser.slots(directive, range[1].strip());
    if (most < least) {
      throw directive.refusal("The maximum is below the minimum. Write -n min,max.");
    }
    if (most > least) {
      warnings.add(directive.message("A job's size is fixed, so it gets the minimum."));
    }
    return least;
  }

  private double memoryLimit(BatchDirective directive) {
    SizeUnit defaultUnit = site.units().limits();
    double bytes =
        LsfQuantityParser.bytes(directive, directive.value().replaceFirst("!$", ""), defaultUnit);
    if (bytes < IMPLAUSIBLY_LOW_MEMORY && directive.value().matches("\\d+")) {
      warnings.add(
          directive.message(
              "This is read as %s, and is tiny. Add a unit, such as MB.".formatted(defaultUnit)));
    }
    return bytes;
  }

  private void times(ObjectNode command) {
    Optional<Duration> limit = time("-W");
    Optional<Duration> estimate = time("-We");
    limit.or(() -> estimate).ifPresent(time -> spec.put("runTime", LsfQuantityParser.format(time)));
    limit.ifPresent(time -> command.put("timeLimitSeconds", time.toSeconds()));
    time("-c").ifPresent(time -> spec.put("cpuTime", LsfQuantityParser.format(time)));
  }

  private Optional<Duration> time(String option) {
    return options.get(option).map(directive -> LsfQuantityParser.time(directive, warnings));
  }
}
