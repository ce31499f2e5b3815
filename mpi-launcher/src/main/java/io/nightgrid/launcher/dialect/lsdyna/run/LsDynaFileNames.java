package io.nightgrid.launcher.dialect.lsdyna.run;

import static java.util.stream.Collectors.joining;

import io.nightgrid.protocol.order.LsDynaOrder;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Classifies LS-DYNA's files by name. Any name may begin with a job id and a dot. */
public final class LsDynaFileNames {
  /** Where rank 0 looks for a switch when it gets SIGINT. */
  public static final String SIGNAL_FILE = "switch";

  private static final String JOB_ID = "(?:[^/]*\\.)?";
  private static final String RANK = "(?<rank>\\d{4})";
  private static final Pattern D3HSP = Pattern.compile(JOB_ID + "d3hsp");
  private static final Pattern NUMBERED_FULL_DUMP =
      Pattern.compile("(?<id>" + JOB_ID + ")d3full(?<number>\\d+)");

  /** Plot files go on from the place that the dump holds, and the rest have no rows. */
  private static final Pattern NO_HISTORY =
      Pattern.compile(
          JOB_ID + "(?:d3\\w+|intfor\\d*|scr\\d+|adptmp|status\\.out)|nightgrid\\..*|\\..*|.*/.*");

  private final String dumpName;
  private final Pattern dump;
  private final Pattern rotated;
  private final Pattern fullDump;
  private final Pattern log;
  private final Pattern rankFile;
  private final Pattern controlFile;

  /** {@code dumpName} is the Solver's, unless the job gives another with {@code d=}. */
  public LsDynaFileNames(LsDynaOrder settings, String dumpName) {
    this.dumpName = dumpName;
    String sets = anyOf(Stream.of(dumpName, settings.runningRestartName()));
    dump = Pattern.compile("(?<set>" + JOB_ID + sets + "\\d*)\\." + RANK);
    rotated = Pattern.compile(JOB_ID + Pattern.quote(settings.runningRestartName()) + "\\d*");
    fullDump = Pattern.compile(JOB_ID + anyOf(settings.fullDumpNames().stream()) + "\\d*");
    log = Pattern.compile(JOB_ID + Pattern.quote(settings.logName()) + RANK);
    String owned =
        anyOf(Stream.concat(settings.rankFileNames().stream(), Stream.of(settings.logName())));
    rankFile = Pattern.compile(JOB_ID + owned + RANK + "(?:\\D[^/]*)?");
    String helpers =
        anyOf(Stream.of(settings.switchFile(), settings.switchScript(), "kill_by_pid"));
    controlFile = Pattern.compile(JOB_ID + helpers + "|" + SIGNAL_FILE);
  }

  private static String anyOf(Stream<String> names) {
    // The last choice never matches, so that an empty list matches nothing.
    return names
        .filter(name -> !name.isEmpty())
        .map(name -> Pattern.quote(name) + "|")
        .collect(joining("", "(?:", "(?!))"));
  }

  /** Returns the set of a rank's dump file: d3dump01 for d3dump01.0007. */
  public Optional<String> setOf(String name) {
    Matcher found = dump.matcher(name);
    return found.matches() ? Optional.of(found.group("set")) : Optional.empty();
  }

  /** Says whether the solver writes this set again and again. */
  public boolean isRotated(String set) {
    return rotated.matcher(set).matches();
  }

  public boolean isFullDump(String name) {
    return fullDump.matcher(name).matches();
  }

  /** Like {@link #setOf}, but also knows that d3full03 is written with the set d3dump03. */
  public Optional<String> setWrittenWith(String name) {
    Matcher full = NUMBERED_FULL_DUMP.matcher(name);
    return full.matches()
        ? Optional.of(full.group("id") + dumpName + full.group("number"))
        : setOf(name);
  }

  /** Says whether the solver may append rows to this file. User code can give them any name. */
  public boolean mayBeHistory(String name) {
    return !NO_HISTORY.matcher(name).matches()
        && setOf(name).isEmpty()
        && !isFullDump(name)
        && !isControlFile(name)
        && !isLog(name);
  }

  public boolean isControlFile(String name) {
    return controlFile.matcher(name).matches();
  }

  OptionalInt rankOfLog(String name) {
    return rank(log, name);
  }

  /** Says whether a file holds text that one run could mistake for its own. */
  public boolean isLog(String name) {
    return rankOfLog(name).isPresent() || D3HSP.matcher(name).matches();
  }

  public OptionalInt rankOf(String name) {
    OptionalInt ofDump = rank(dump, name);
    return ofDump.isPresent() ? ofDump : rank(rankFile, name);
  }

  private static OptionalInt rank(Pattern pattern, String name) {
    Matcher found = pattern.matcher(name);
    return found.matches()
        ? OptionalInt.of(Integer.parseInt(found.group("rank")))
        : OptionalInt.empty();
  }
}
