package io.nightgrid.grid.hook;

import static io.nightgrid.batch.UntrustedText.quote;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.process.ProgramResult;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code bqueues -l}. Releases differ in their columns, so fields are found by heading. */
public final class BqueuesParser {
  private static final int COLUMN = 25;
  private static final Pattern START = Pattern.compile("QUEUE:\\s*(.*)");
  private static final Pattern HEADINGS = Pattern.compile("[A-Z]+LIMIT(\\s++[A-Z]+LIMIT){0,20}");
  private static final Pattern MINUTES = Pattern.compile("(?<!\\S)(\\d{1,9}(?:\\.\\d+)?) MIN\\b");

  private final String name;
  private final Map<String, Duration> limits = new HashMap<>();
  private @Nullable String status;
  private boolean inDefaults;
  private boolean interactive;

  private BqueuesParser(String name) {
    this.name = name;
    if (!name.matches("\\w[\\w.+-]*")) {
      throw parseError("This is no queue's name.");
    }
  }

  /** Asks LSF for the queues that take batch jobs now. */
  public static List<QueueRules> queryOpenQueues(String program) {
    ProgramResult answer = ProgramResult.run(program, "-l");
    if (answer.status() != 0) {
      throw new BatchScriptException(
          "%s -l failed with %s. Check that LSF is up."
              .formatted(program, quote((answer.errors() + " " + answer.output()).strip())));
    }
    return parseOpenQueues(answer.output());
  }

  /** Returns the open queues with their maximum limits. An inactive queue still takes jobs. */
  static List<QueueRules> parseOpenQueues(String output) {
    var queues = new ArrayList<BqueuesParser>();
    String previous = "";
    for (String line : output.replace("\uFEFF", "").lines().map(String::strip).toList()) {
      Matcher start = START.matcher(line);
      if (start.matches()) {
        queues.add(new BqueuesParser(start.group(1)));
      }
      if (!queues.isEmpty() && !line.isEmpty()) {
        String upper = line.toUpperCase(Locale.ROOT);
        queues.get(queues.size() - 1).read(previous, upper);
        previous = upper;
      }
    }
    if (queues.isEmpty()) {
      throw new BatchScriptException(
          "bqueues -l lists no queue. Check that this is LSF's bqueues.");
    }
    return queues.stream().filter(BqueuesParser::takesJobs).map(BqueuesParser::rules).toList();
  }

  private void read(String previous, String line) {
    if (line.matches("(DEFAULT|MAXIMUM) LIMITS:")) {
      inDefaults = line.startsWith("DEFAULT");
    } else if (line.startsWith("SCHEDULING POLICIES:")) {
      interactive = line.contains("ONLY_INTERACTIVE");
    } else if (previous.matches("PRIO\\s.*\\bSTATUS\\b.*")) {
      int column = words(previous).indexOf("STATUS");
      status = words(line).stream().skip(Math.max(0, column)).findFirst().orElse("");
    } else if (!inDefaults && HEADINGS.matcher(previous).matches()) {
      readLimits(words(previous), line);
    }
  }

  /** Columns have no fixed width, so the times are taken in order. */
  private void readLimits(List<String> headings, String line) {
    Matcher minutes = MINUTES.matcher(separateColumns(line));
    for (String heading : headings) {
      if (heading.equals("CPULIMIT") || heading.equals("RUNLIMIT")) {
        if (!minutes.find()) {
          throw parseError("Its %s is not in minutes: %s.".formatted(heading, quote(line)));
        }
        limits.put(
            heading, Duration.ofSeconds(Math.round(Double.parseDouble(minutes.group(1)) * 60)));
      }
    }
  }

  /** Where a long host's name fills its column, the next figure follows with no blank. */
  private static String separateColumns(String line) {
    return line.replaceFirst("^(?=\\S+ MIN OF \\S+ MIN\\b)(.{" + COLUMN + "})", "$1 ");
  }

  private boolean takesJobs() {
    if (status == null || !status.matches("(OPEN|CLOSED):.*")) {
      throw parseError("It has no STATUS such as Open:Active.");
    }
    return status.startsWith("OPEN") && !interactive;
  }

  private QueueRules rules() {
    return new QueueRules(name, 0, limits.get("CPULIMIT"), limits.get("RUNLIMIT"), null);
  }

  private static List<String> words(String line) {
    return List.of(line.split("\\s+", -1));
  }

  private BatchScriptException parseError(String cause) {
    return new BatchScriptException(
        "bqueues -l can't be read at the queue %s. %s Check that this is LSF's bqueues."
            .formatted(quote(name), cause));
  }
}
