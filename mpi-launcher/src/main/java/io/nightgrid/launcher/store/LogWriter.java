package io.nightgrid.launcher.store;

import io.nightgrid.launcher.Log;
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
public final class LogWriter {
  /** This much is kept of the beginning, and as much again of the end. */
  static final int KEPT_CHARS = 4_000_000;

  private static final int PIECE_CHARS = 64 << 10;

  private final Store store;
  private final int attempt;

  /** Complete pieces that the store doesn't have yet, by number. */
  private final NavigableMap<Integer, Piece> unsent = new TreeMap<>();

  /** The complete pieces that make up the end of the output, oldest first. */
  private final Deque<Piece> tail = new ArrayDeque<>();

  /** The pieces of the tail that the store may have. It is also the lock of {@link #flush}. */
  private final NavigableSet<Integer> storedTail = new TreeSet<>();

  private final StringBuilder open = new StringBuilder();
  private int openNumber;
  private int sentOfOpen;
  private int blanks;
  private int headChars;
  private int tailChars;
  private int lastDropped = -1;

  public LogWriter(Store store, int attempt) {
    this.store = store;
    this.attempt = attempt;
  }

  /** Takes a line. Blank ones count only once another follows. */
  public synchronized void add(String line) {
    if (line.isEmpty()) {
      blanks = Math.min(blanks + 1, PIECE_CHARS);
      return;
    }
    open.append("\n".repeat(blanks)).append(line).append('\n');
    blanks = 0;
    if (open.length() >= PIECE_CHARS) {
      completePiece(isPastHead());
    }
  }

  /** Takes a line that is kept however much output follows. */
  public synchronized void addNote(String line) {
    if (isPastHead()) {
      completePiece(true);
      open.append(line).append('\n');
      completePiece(false);
    } else {
      add(line);
    }
  }

  private boolean isPastHead() {
    return headChars >= KEPT_CHARS;
  }

  private void completePiece(boolean inTail) {
    if (open.isEmpty()) {
      return;
    }
    var piece = new Piece(openNumber++, open.toString(), inTail);
    open.setLength(0);
    sentOfOpen = 0;
    unsent.put(piece.number(), piece);
    if (inTail) {
      tail.add(piece);
      tailChars += piece.text().length();
      shortenTail();
    } else if (!isPastHead()) {
      headChars += piece.text().length();
    }
  }

  private void shortenTail() {
    while (tailChars > KEPT_CHARS) {
      if (lastDropped < 0) {
        Log.note(
            ("The solver prints so much that logs keeps only the first and last 4 million"
                + " characters of an attempt. Have it print less, or write to a file."));
      }
      Piece oldest = tail.remove();
      tailChars -= oldest.text().length();
      unsent.remove(oldest.number());
      lastDropped = oldest.number();
    }
  }

  /** Stores the lines that were added before the call. After a failure it may be called again. */
  public void flush() throws IOException {
    synchronized (storedTail) {
      Changes changes = changes();
      for (Piece piece : changes.pieces()) {
        if (piece.inTail()) {
          storedTail.add(piece.number());
        }
        store.replace(keyOf(piece.number()), piece.text());
        markSent(piece);
      }
      while (!storedTail.isEmpty() && storedTail.first() <= changes.lastDropped()) {
        store.delete(keyOf(storedTail.first()));
        storedTail.pollFirst();
      }
    }
  }

  private synchronized Changes changes() {
    var pieces = new ArrayList<>(unsent.values());
    if (open.length() > sentOfOpen) {
      pieces.add(new Piece(openNumber, open.toString(), isPastHead()));
    }
    return new Changes(pieces, lastDropped);
  }

  private synchronized void markSent(Piece piece) {
    if (piece.number() == openNumber) {
      sentOfOpen = piece.text().length();
    } else {
      // A piece that has grown since it was taken must be sent again.
      unsent.remove(piece.number(), piece);
    }
  }

  private String keyOf(int piece) {
    return new LogKey(attempt, piece).key();
  }

  private record Piece(int number, String text, boolean inTail) {}

  private record Changes(List<Piece> pieces, int lastDropped) {}
}
