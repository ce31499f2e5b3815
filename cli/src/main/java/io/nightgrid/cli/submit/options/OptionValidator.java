package io.nightgrid.cli.submit.options;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.model.JobArray;
import io.nightgrid.batch.slurm.SlurmStartTimeParser;
import io.nightgrid.cli.command.CommandException;
import java.nio.file.FileSystems;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Checks the values of options, so that a manifest made with no cluster is one that applies. */
public final class OptionValidator {
  private static final Pattern SIZE =
      Pattern.compile("(?i)([0-9]{1,6}(?:\\.[0-9]{1,3})?) ?([kmgt])(i?)b?");
  private static final String LABEL_VALUE = "[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?";
  private static final List<String> SIGNALS =
      List.of("HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "URG", "XCPU");

  private OptionValidator() {}

  /** Refuses "1:30", which is hours and minutes to LSF, but minutes and seconds to Slurm. */
  public static String duration(String option, String text) {
    String plain = text.replace(" ", "").toLowerCase(Locale.ROOT);
    if (!plain.matches("(?=.*[1-9])([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?")) {
      throw invalid(option, text, "a time with its units, such as 11h or 1h30m");
    }
    return plain;
  }

  /** Refuses a bare number, which other schedulers take as kilobytes or megabytes. */
  public static String size(String option, String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches()) {
      throw invalid(option, text, "a size with its unit, such as 2Gi or 500M");
    }
    String unit = size.group(2).toUpperCase(Locale.ROOT) + (size.group(3).isEmpty() ? "" : "i");
    return size.group(1) + (unit.equals("K") ? "k" : unit);
  }

  /** Takes "sigusr1" for USR1. */
  public static String signal(String option, String text) {
    String name = text.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
    if (!SIGNALS.contains(name)) {
      throw invalid(option, text, "one of " + String.join(", ", SIGNALS));
    }
    return name;
  }

  public static JobArray array(String text) {
    try {
      return JobArray.parse(text);
    } catch (BatchScriptException e) {
      throw CommandException.usage(
          "--array can't take \"%s\". %s".formatted(text, e.getMessage()), e);
    }
  }

  /** Reads a start time as sbatch does, and returns it as the API spells it. */
  public static String startTime(String text, ZonedDateTime now) {
    try {
      return new SlurmStartTimeParser(
              new BatchDirective("The command line", "--begin", text.strip()), now)
          .parse()
          .truncatedTo(ChronoUnit.SECONDS)
          .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME);
    } catch (BatchScriptException e) {
      throw CommandException.usage(String.valueOf(e.getMessage()), e);
    }
  }

  public static long within(String option, long number, long max) {
    if (number < 1 || number > max) {
      throw invalid(option, Long.toString(number), "a number from 1 to " + max);
    }
    return number;
  }

  public static String labelValue(String option, String text) {
    return matching(
        option, text, LABEL_VALUE, "up to 63 letters and digits, with - _ or . between them");
  }

  /** Takes "./old/" for old. */
  public static String glob(String option, String text) {
    String glob = text.replaceFirst("^\\./", "").replaceFirst("/+$", "");
    try {
      FileSystems.getDefault().getPathMatcher("glob:" + glob);
    } catch (PatternSyntaxException e) {
      throw invalid(option, text, "a pattern such as 'd3plot*'");
    }
    return matching(option, glob, "[^/].*", "a name, or a path relative to the job's folder");
  }

  public static String labelKey(String text) {
    return matching(
        "--labels", text, "([-.a-z0-9]{1,253}/)?" + LABEL_VALUE, "a key such as project");
  }

  public static String matching(String option, String text, String pattern, String wanted) {
    if (!text.matches(pattern)) {
      throw invalid(option, text, wanted);
    }
    return text;
  }

  private static CommandException invalid(String option, String text, String wanted) {
    return CommandException.usage("%s can't take \"%s\". Give %s.".formatted(option, text, wanted));
  }
}
