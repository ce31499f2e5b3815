package io.nightgrid.launcher.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This attempt's text. The leader follows both standard output and rank 0's log, because either may
 * lag behind in a buffer.
 */
final class DynaLogs {
  private static final Duration REREAD_AFTER = Duration.ofMillis(250);
  private static final int MAX_LINE_BYTES = 4096;

  private final DynaRun job;
  private final DynaNames names;
  private final Transcript output;
  private final Tail firstRank;
  private @Nullable Path firstLog;
  private long readAt = System.nanoTime();

  DynaLogs(DynaRun job, DynaNames names) {
    this.job = job;
    this.names = names;
    this.output = new Transcript(job.settings());
    this.firstRank = new Tail(new Transcript(job.settings()));
  }

  /** Sets earlier attempts' logs aside, so that their banners are never taken for this one's. */
  void rotate() throws IOException {
    for (String name : job.files()) {
      if (names.isLog(name)) {
        Path log = job.workDir().resolve(name);
        int number = 1;
        while (Files.exists(log.resolveSibling(name + "." + number))) {
          number++;
        }
        Files.move(log, log.resolveSibling(name + "." + number));
        // For a release that appends, and expects the file to be there.
        Files.createFile(log);
      }
    }
  }

  void observe(String line) {
    output.add(line);
  }

  /** Returns what has been said, as of a moment ago. */
  synchronized Transcript.Said said() {
    return System.nanoTime() - readAt < REREAD_AFTER.toNanos()
        ? firstRank.transcript.said().and(output.said())
        : saidByNow();
  }

  synchronized Transcript.Said saidByNow() {
    readAt = System.nanoTime();
    try {
      if (firstLog == null) {
        firstLog =
            job.files().stream()
                .filter(name -> names.rankOfLog(name).equals(OptionalInt.of(0)))
                .map(job.workDir()::resolve)
                .findFirst()
                .orElse(null);
      }
      if (firstLog != null) {
        firstRank.read(firstLog);
      }
    } catch (IOException gone) {
      // Standard output says the same, and the next call looks again.
      firstLog = null;
    }
    return firstRank.transcript.said().and(output.said());
  }

  /** Says whether the solver has reported a later cycle than that at which it wrote a set. */
  synchronized boolean wentOnAfter(String set) {
    long latest = saidByNow().latest().cycle();
    return wrote(set).filter(step -> step.cycle() < latest).isPresent();
  }

  private Optional<Transcript.Step> wrote(String set) {
    return Stream.of(firstRank.transcript, output)
        .flatMap(transcript -> transcript.wrote(set).stream())
        .max(Comparator.comparingLong(Transcript.Step::cycle));
  }

  /** Says how far the solver had come when it wrote a set, as nearly as its text tells. */
  synchronized String positionOf(String set) {
    Transcript.Step latest = saidByNow().latest();
    return wrote(set)
        .map(Transcript.Step::words)
        .orElse(latest.cycle() == 0 ? set : "about " + latest.words());
  }

  /** Returns the errors in the logs of this host's ranks. */
  List<Complaint> complaints() throws IOException {
    var complaints = new ArrayList<Complaint>();
    for (String name : job.files()) {
      OptionalInt rank = names.rankOfLog(name);
      if (rank.isPresent()) {
        complaintIn(job.workDir().resolve(name), rank.getAsInt()).ifPresent(complaints::add);
      }
    }
    return complaints;
  }

  private Optional<Complaint> complaintIn(Path log, int rank) throws IOException {
    var tail = new Tail(new Transcript(job.settings()));
    tail.read(log);
    tail.endLine();
    Transcript.Said said = tail.transcript.said();
    String text = Objects.requireNonNullElse(said.denial(), said.error());
    if (text.isEmpty() && !said.failed()) {
      return Optional.empty();
    }
    Duration ago = Duration.between(Files.getLastModifiedTime(log).toInstant(), Instant.now());
    String node = job.order().member().node();
    return Optional.of(
        new Complaint(rank, node, text, !text.isEmpty(), said.denial() != null, ago));
  }

  /** Reads a growing file, each line once, in constant memory. */
  private static final class Tail {
    private final Transcript transcript;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private long offset;

    Tail(Transcript transcript) {
      this.transcript = transcript;
    }

    void read(Path file) throws IOException {
      try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
        in.skipNBytes(offset);
        for (int next = in.read(); next >= 0; next = in.read()) {
          offset++;
          if (next == '\n') {
            endLine();
          } else if (line.size() < MAX_LINE_BYTES) {
            line.write(next);
          }
        }
      }
    }

    void endLine() {
      transcript.add(line.toString(UTF_8));
      line.reset();
    }
  }
}
