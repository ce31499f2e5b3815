package io.nightgrid.storage.logs;

import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Copies one attempt's output to the store, where it outlives the pod. Of a long output it keeps
 * the beginning, the end and every note. Adding a line never waits for the store.
 */
public final class StoredLogWriter {
  /** This much is kept of the beginning, and as much again of the end. */
  public static final int KEPT_CHARS = 4_000_000;

  private static final int SEGMENT_CHARS = 64 << 10;

  private final JobStore store;
  private final int attempt;

  /** Complete segments that the store doesn't have yet, by number. */
  private final NavigableMap<Integer, Segment> unsent = new TreeMap<>();

  /** The complete segments that make up the end of the output, oldest first. */
  private final Deque<Segment> tail = new ArrayDeque<>();

  /** The segments of the tail that the store may have. It is also the lock of {@link #flush}. */
  private final NavigableSet<Integer> storedTail = new TreeSet<>();

  private final StringBuilder open = new StringBuilder();
  private int openNumber;
  private int sentOfOpen;
  private int blanks;
  private int headChars;
  private int tailChars;
  private int lastDropped = -1;

  public StoredLogWriter(JobStore store, int attempt) {
    this.store = store;
    this.attempt = attempt;
  }

  /** Takes a line. Blank ones count only once another follows. */
  public synchronized void add(String line) {
    if (line.isEmpty()) {
      blanks = Math.min(blanks + 1, SEGMENT_CHARS);
      return;
    }
    open.append("\n".repeat(blanks)).append(line).append('\n');
    blanks = 0;
    if (open.length() >= SEGMENT_CHARS) {
      completeSegment(isPastHead());
    }
  }

  /** Takes a line that is kept however much output follows. */
  public synchronized void addNote(String line) {
    if (isPastHead()) {
      completeSegment(true);
      open.append(line).append('\n');
      completeSegment(false);
    } else {
      add(line);
    }
  }

  private boolean isPastHead() {
    return headChars >= KEPT_CHARS;
  }

  private void completeSegment(boolean inTail) {
    if (open.isEmpty()) {
      return;
    }
    var segment = new Segment(openNumber++, open.toString(), inTail);
    open.setLength(0);
    sentOfOpen = 0;
    unsent.put(segment.number(), segment);
    if (inTail) {
      tail.add(segment);
      tailChars += segment.text().length();
      shortenTail();
    } else if (!isPastHead()) {
      headChars += segment.text().length();
    }
  }

  private void shortenTail() {
    while (tailChars > KEPT_CHARS) {
      if (lastDropped < 0) {
        PodLog.note(
            ("The solver prints so much that logs keeps only the first and last 4 million"
                + " characters of an attempt. Have it print less, or write to a file."));
      }
      Segment oldest = tail.remove();
      tailChars -= oldest.text().length();
      unsent.remove(oldest.number());
      lastDropped = oldest.number();
    }
  }

  /** Stores the lines that were added before the call. After a failure it may be called again. */
  public void flush() throws IOException {
    synchronized (storedTail) {
      Changes changes = changes();
      for (Segment segment : changes.segments()) {
        if (segment.inTail()) {
          storedTail.add(segment.number());
        }
        store.replace(keyOf(segment.number()), segment.text());
        markSent(segment);
      }
      while (!storedTail.isEmpty() && storedTail.first() <= changes.lastDropped()) {
        store.delete(keyOf(storedTail.first()));
        storedTail.pollFirst();
      }
    }
  }

  private synchronized Changes changes() {
    var segments = new ArrayList<>(unsent.values());
    if (open.length() > sentOfOpen) {
      segments.add(new Segment(openNumber, open.toString(), isPastHead()));
    }
    return new Changes(segments, lastDropped);
  }

  private synchronized void markSent(Segment segment) {
    if (segment.number() == openNumber) {
      sentOfOpen = segment.text().length();
    } else {
      // A segment that has grown since it was taken must be sent again.
      unsent.remove(segment.number(), segment);
    }
  }

  private String keyOf(int segment) {
    return new LogSegmentKey(attempt, segment).key();
  }

  private record Segment(int number, String text, boolean inTail) {}

  private record Changes(List<Segment> segments, int lastDropped) {}
}
