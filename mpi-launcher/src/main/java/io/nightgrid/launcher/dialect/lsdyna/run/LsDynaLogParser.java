package io.nightgrid.launcher.dialect.lsdyna.run;

import io.nightgrid.protocol.order.LsDynaOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses one stream of LS-DYNA's text: its standard output, or one rank's log. */
public final class LsDynaLogParser {
  private static final String NUMBER = "(\\d*\\.\\d+(?:[Ee][-+]?\\d{1,3})?)";
  private static final Pattern STEP =
      Pattern.compile("\\s*(\\d{1,18}) +t +" + NUMBER + " +dt +\\S+(?: +write +(\\S+) +file)?");
  private static final Pattern CLOSING_TIME = Pattern.compile("\\s*Problem time *= *" + NUMBER);
  private static final Pattern FILLER = Pattern.compile("[\\s*]+");
  private static final Pattern ERROR = Pattern.compile("(?i)\\s*\\*\\*\\* *Error\\b");
  private static final int MAX_ERROR_CHARS = 600;
  private static final int MAX_FILES_REMEMBERED = 200;

  private final String finishedText;
  private final String normalText;
  private final String errorText;
  private final List<String> deniedTexts;
  private final Map<String, TimeStep> written = new HashMap<>();
  private final StringBuilder error = new StringBuilder();
  private TimeStep latest = new TimeStep(0, 0);
  private double time;
  private long steps;
  private boolean inError;
  private boolean finished;
  private boolean normal;
  private boolean failed;
  private boolean deniedAtStart;
  private @Nullable String denial;

  public LsDynaLogParser(LsDynaOrder settings) {
    finishedText = normalized(settings.finishedText());
    normalText = normalized(settings.normalText());
    errorText = normalized(settings.errorText());
    deniedTexts =
        settings.licenseDeniedText().stream()
            .map(LsDynaLogParser::normalized)
            .filter(text -> !text.isEmpty())
            .toList();
  }

  /** Banners are spelled with a space after every letter. */
  private static String normalized(String text) {
    return FILLER.matcher(text).replaceAll("").toLowerCase(Locale.ROOT);
  }

  public synchronized void add(String line) {
    Matcher step = STEP.matcher(line);
    if (step.lookingAt()) {
      var at = new TimeStep(Long.parseLong(step.group(1)), Double.parseDouble(step.group(2)));
      advance(at, step.group(3));
      return;
    }
    Matcher closing = CLOSING_TIME.matcher(line);
    if (closing.lookingAt()) {
      time = Math.max(time, Double.parseDouble(closing.group(1)));
    }
    // Only at the start of a line, since the deck's title is echoed too.
    String text = normalized(line);
    finished |= text.startsWith(finishedText);
    normal |= text.startsWith(normalText);
    failed |= text.startsWith(errorText);
    if (deniedTexts.stream().anyMatch(text::contains)) {
      denial = Objects.requireNonNullElse(denial, line.strip());
      deniedAtStart = steps == 0;
    }
    collectFirstError(line, text);
  }

  private void advance(TimeStep at, @Nullable String file) {
    if (at.cycle() > latest.cycle()) {
      latest = at;
      time = Math.max(time, at.time());
      steps++;
      // A solver that starts to compute has got its license after all. One that gives up writes
      // its closing files, all at one cycle.
      if (deniedAtStart && (file == null || steps > 1)) {
        deniedAtStart = false;
        denial = null;
      }
    }
    if (file != null) {
      if (written.size() >= MAX_FILES_REMEMBERED) {
        written.clear();
      }
      written.put(file, at);
    }
  }

  /** Keeps the first error, which runs to a blank line. */
  private void collectFirstError(String line, String text) {
    inError =
        error.isEmpty()
            ? ERROR.matcher(line).lookingAt()
            : inError && !text.isEmpty() && !text.startsWith(errorText);
    if (inError) {
      error.append(line.strip()).append('\n');
      error.setLength(Math.min(error.length(), MAX_ERROR_CHARS));
    }
  }

  public synchronized Summary summary() {
    return new Summary(
        latest, time, steps, finished, normal, failed, error.toString().strip(), denial);
  }

  synchronized Optional<TimeStep> stepThatWrote(String set) {
    String bare = set.substring(set.lastIndexOf('.') + 1);
    return Optional.ofNullable(written.getOrDefault(set, written.get(bare)));
  }

  /** A time step, and the simulated time at it. */
  record TimeStep(long cycle, double time) {
    String describe() {
      return String.format(Locale.ROOT, "cycle %d, time %.4E", cycle, time);
    }
  }

  /**
   * What the text has reported so far.
   *
   * @param steps at how many different cycles the solver has reported
   * @param finished whether it has said that it reached its termination time
   * @param normal whether it has printed the banner of a normal termination
   * @param failed whether it has printed the banner of an error termination
   * @param error the text of the first error; empty for none
   * @param licenseDenial the line that says that a license was refused or lost
   */
  public record Summary(
      TimeStep latest,
      double time,
      long steps,
      boolean finished,
      boolean normal,
      boolean failed,
      String error,
      @Nullable String licenseDenial) {
    Summary merge(Summary other) {
      return new Summary(
          latest.cycle() >= other.latest.cycle() ? latest : other.latest,
          Math.max(time, other.time),
          Math.max(steps, other.steps),
          finished || other.finished,
          normal || other.normal,
          failed || other.failed,
          error.isEmpty() ? other.error : error,
          licenseDenial == null ? other.licenseDenial : licenseDenial);
    }
  }
}
