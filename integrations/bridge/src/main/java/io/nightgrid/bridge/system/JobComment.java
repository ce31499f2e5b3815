package io.nightgrid.bridge.system;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Nightgrid's note in a job's comment. The user's own comment stays in front of it. */
public final class JobComment {
  /** How the note begins that a job writes by itself, on the cluster's nodes. */
  public static final String RESUMED = "resumed on the cluster";

  private static final Pattern NOTE = Pattern.compile(" ?\\[nightgrid: [^\\]]*\\]$");
  private static final int MAX_NOTE_LENGTH = 200;
  private static final int PERCENT_STEP = 5;

  private JobComment() {}

  /** Returns the comment with this note in place of any earlier. An empty note removes that. */
  public static String withNote(String comment, String note) {
    String own = NOTE.matcher(comment).replaceFirst("");
    String plain = note.replaceAll("[^ -~]|[\\[\\]\"]", " ").strip();
    String shown = plain.substring(0, Math.min(plain.length(), MAX_NOTE_LENGTH));
    return note.isEmpty() ? own : "%s [nightgrid: %s]".formatted(own, shown).strip();
  }

  /** Rounds down, since each change of the text is a call to the batch system. */
  public static String percentDone(@Nullable Number percent) {
    return percent == null
        ? ""
        : ", %d%% done".formatted(percent.intValue() / PERCENT_STEP * PERCENT_STEP);
  }
}
