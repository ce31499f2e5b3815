package io.nightgrid.batch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the notes and refusals of one script, so that its author sees them all at once. */
public final class DirectiveReport {
  private static final int MAX_SHOWN = 100;
  private static final Pattern LINE = Pattern.compile(":(\\d{1,9}): ");

  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> refusals = new LinkedHashSet<>();

  public void note(String message) {
    notes.add(message);
  }

  public void note(BatchDirective directive, String text) {
    note(directive.message(text));
  }

  public void refuse(String message) {
    refusals.add(message);
  }

  /** Runs one step of the reading. If the step refuses something, the reading goes on. */
  public void collect(Runnable step) {
    try {
      step.run();
    } catch (BatchScriptException refusal) {
      refuse(String.valueOf(refusal.getMessage()));
    }
  }

  /** Returns the notes in the order of their lines. */
  public List<String> notes() {
    return byLine(notes);
  }

  /** If anything is refused, throws a message with a line for each refusal, and then each note. */
  public void throwIfRefused() {
    if (!refusals.isEmpty()) {
      var lines = new ArrayList<>(byLine(refusals));
      notes().forEach(note -> lines.add("note: " + note));
      throw new BatchScriptException(String.join("\n", lines));
    }
  }

  private static List<String> byLine(Set<String> messages) {
    var shown = new ArrayList<>(messages.stream().limit(MAX_SHOWN).toList());
    shown.sort(Comparator.comparingInt(DirectiveReport::lineOf));
    if (messages.size() > MAX_SHOWN) {
      shown.add("%d more are not shown.".formatted(messages.size() - MAX_SHOWN));
    }
    return List.copyOf(shown);
  }

  private static int lineOf(String message) {
    Matcher line = LINE.matcher(message);
    return line.find() ? Integer.parseInt(line.group(1)) : 0;
  }
}
