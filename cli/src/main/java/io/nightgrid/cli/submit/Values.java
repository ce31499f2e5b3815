package io.nightgrid.cli.submit;

import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import java.nio.file.FileSystems;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Checks the values of options, so that a manifest made with no cluster is one that applies. */
final class Values {
  private static final Pattern SIZE =
      Pattern.compile("(?i)([0-9]{1,6}(?:\\.[0-9]{1,3})?) ?([kmgt])(i?)b?");
  private static final String WORD = "[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?";
  private static final List<String> SIGNALS =
      List.of("HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "URG", "XCPU");

  private Values() {}

  /** Refuses "1:30", which is hours and minutes to LSF, but minutes and seconds to Slurm. */
  static String duration(String option, String text) {
    String plain = text.replace(" ", "").toLowerCase(Locale.ROOT);
    if (!plain.matches("(?=.*[1-9])([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?")) {
      throw wrong(option, text, "a time with its units, such as 11h or 1h30m");
    }
    return plain;
  }

  /** Refuses a bare number, which other schedulers take as kilobytes or megabytes. */
  static String size(String option, String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches()) {
      throw wrong(option, text, "a size with its unit, such as 2Gi or 500M");
    }
    String unit = size.group(2).toUpperCase(Locale.ROOT) + (size.group(3).isEmpty() ? "" : "i");
    return size.group(1) + (unit.equals("K") ? "k" : unit);
  }

  /** Takes "sigusr1" for USR1. */
  static String signal(String option, String text) {
    String name = text.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
    if (!SIGNALS.contains(name)) {
      throw wrong(option, text, "one of " + String.join(", ", SIGNALS));
    }
    return name;
  }

  static long within(String option, long number, long most) {
    if (number < 1 || number > most) {
      throw wrong(option, Long.toString(number), "a number from 1 to " + most);
    }
    return number;
  }

  static String word(String option, String text) {
    return like(option, text, WORD, "up to 63 letters and digits, with - _ or . between them");
  }

  /** Takes "./old/" for old. */
  static String glob(String option, String text) {
    String glob = text.replaceFirst("^\\./", "").replaceFirst("/+$", "");
    try {
      FileSystems.getDefault().getPathMatcher("glob:" + glob);
    } catch (PatternSyntaxException e) {
      throw wrong(option, text, "a pattern such as 'd3plot*'");
    }
    return like(option, glob, "[^/].*", "a name, or a path relative to the job's folder");
  }

  static String labelKey(String text) {
    return like("--labels", text, "([-.a-z0-9]{1,253}/)?" + WORD, "a key such as project");
  }

  static String like(String option, String text, String pattern, String wanted) {
    if (!text.matches(pattern)) {
      throw wrong(option, text, wanted);
    }
    return text;
  }

  private static CommandException wrong(String option, String text, String wanted) {
    return new CommandException(
        Exit.USAGE, "%s can't take \"%s\". Give %s.".formatted(option, text, wanted));
  }
}
