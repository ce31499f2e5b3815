package io.nightgrid.storage.job;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The launcher's own lines in the pod's log, marked to stand out from the solver's. */
public final class PodLog {
  private static final int MAX_NOTES = 100;
  private static final Set<String> NOTES = new LinkedHashSet<>();
  private static int taken;

  private PodLog() {}

  public static void info(String line) {
    System.out.println("nightgrid: " + line);
  }

  /** Prints a line that the job's user must see. It also reaches the job's status and its logs. */
  public static synchronized void note(String line) {
    if (!NOTES.contains(line)) {
      info(line);
    }
    if (NOTES.size() < MAX_NOTES) {
      NOTES.add(line);
    }
  }

  /** Returns the notes that were made since the last call. */
  public static synchronized List<String> takeNotes() {
    List<String> fresh = new ArrayList<>(NOTES).subList(taken, NOTES.size());
    taken = NOTES.size();
    return fresh;
  }
}
