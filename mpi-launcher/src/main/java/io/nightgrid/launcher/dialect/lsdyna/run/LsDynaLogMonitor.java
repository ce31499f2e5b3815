package io.nightgrid.launcher.dialect.lsdyna.run;

import io.nightgrid.launcher.dialect.RankError;
import io.nightgrid.launcher.process.LineSplitter;
import io.nightgrid.storage.files.FileSystemUtil;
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
 * Follows LS-DYNA's output in this attempt. The leader reads both standard output and rank 0's log,
 * because either may lag behind in a buffer.
 */
public final class LsDynaLogMonitor {
  private static final Duration REREAD_AFTER = Duration.ofMillis(250);

  private final LsDynaJobContext job;
  private final LsDynaFileNames names;
  private final LsDynaLogParser output;
  private final Tail firstRank;
  private @Nullable Path firstLog;
  private long readAt = System.nanoTime();

  public LsDynaLogMonitor(LsDynaJobContext job, LsDynaFileNames names) {
    this.job = job;
    this.names = names;
    this.output = new LsDynaLogParser(job.settings());
    this.firstRank = new Tail(job);
  }

  /** Sets earlier attempts' logs aside, so that their banners are never taken for this one's. */
  public void rotate() throws IOException {
    for (String name : job.files()) {
      if (names.isLog(name)) {
        Path log = job.workDir().resolve(name);
        FileSystemUtil.moveToNumberedName(log);
        // For a release that appends, and expects the file to be there.
        Files.createFile(log);
      }
    }
  }

  public void onOutputLine(String line) {
    output.add(line);
  }

  /** Returns a summary that may be a moment old, which saves reading the log at every poll. */
  public synchronized LsDynaLogParser.Summary recentSummary() {
    return System.nanoTime() - readAt < REREAD_AFTER.toNanos()
        ? firstRank.parser.summary().merge(output.summary())
        : currentSummary();
  }

  public synchronized LsDynaLogParser.Summary currentSummary() {
    readAt = System.nanoTime();
    try {
      if (firstLog == null) {
        var logs = job.files().stream().filter(name -> names.rankOfLog(name).orElse(-1) == 0);
        firstLog = logs.findFirst().map(job.workDir()::resolve).orElse(null);
      }
      if (firstLog != null) {
        firstRank.read(firstLog);
      }
    } catch (IOException gone) {
      // Standard output says the same, and the next call looks again.
      firstLog = null;
    }
    return firstRank.parser.summary().merge(output.summary());
  }

  public synchronized boolean advancedPast(String set) {
    long latest = currentSummary().latest().cycle();
    return stepThatWrote(set).filter(step -> step.cycle() < latest).isPresent();
  }

  private Optional<LsDynaLogParser.TimeStep> stepThatWrote(String set) {
    return Stream.of(firstRank.parser, output)
        .flatMap(parser -> parser.stepThatWrote(set).stream())
        .max(Comparator.comparingLong(LsDynaLogParser.TimeStep::cycle));
  }

  /** Says how far the solver had come when it wrote a set, as nearly as its text tells. */
  public synchronized String positionOf(String set) {
    LsDynaLogParser.TimeStep latest = currentSummary().latest();
    return stepThatWrote(set)
        .map(LsDynaLogParser.TimeStep::describe)
        .orElse(latest.cycle() == 0 ? set : "about " + latest.describe());
  }

  public List<RankError> rankErrors() throws IOException {
    var rankErrors = new ArrayList<RankError>();
    for (String name : job.files()) {
      OptionalInt rank = names.rankOfLog(name);
      if (rank.isPresent()) {
        errorIn(job.workDir().resolve(name), rank.getAsInt()).ifPresent(rankErrors::add);
      }
    }
    return rankErrors;
  }

  private Optional<RankError> errorIn(Path log, int rank) throws IOException {
    var tail = new Tail(job);
    tail.read(log);
    tail.lines.endLine();
    LsDynaLogParser.Summary summary = tail.parser.summary();
    String text = Objects.requireNonNullElse(summary.licenseDenial(), summary.error());
    if (text.isEmpty() && !summary.failed()) {
      return Optional.empty();
    }
    Duration ago = Duration.between(Files.getLastModifiedTime(log).toInstant(), Instant.now());
    String node = job.order().member().node();
    return Optional.of(
        new RankError(rank, node, text, !text.isEmpty(), summary.licenseDenial() != null, ago));
  }

  /** Parses a growing log file, each line once. */
  private static final class Tail {
    private final LsDynaLogParser parser;
    private final LineSplitter lines;
    private long offset;

    Tail(LsDynaJobContext job) {
      this.parser = new LsDynaLogParser(job.settings());
      this.lines = new LineSplitter(parser::add);
    }

    void read(Path file) throws IOException {
      try (InputStream in = Files.newInputStream(file)) {
        in.skipNBytes(offset);
        byte[] buffer = new byte[8192];
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          offset += count;
          lines.add(buffer, count);
        }
      }
    }
  }
}
