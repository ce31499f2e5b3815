package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.nightgrid.protocol.metadata.PodContract;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The processes of one host's ranks, without those of MPI and of the launcher around them. */
public final class RankProcessTable {
  /** Holds the rank's number in the environment of all that the rank runs. */
  public static final String RANK_VARIABLE = "NIGHTGRID_RANK";

  private static final Pattern RANK = Pattern.compile("\0" + RANK_VARIABLE + "=(\\d{1,9})\0");
  private static final Pattern CAUGHT = Pattern.compile("SigCgt:\\s*(\\p{XDigit}{1,16})");
  private static final Map<String, Integer> SIGNALS =
      Map.of(
          "HUP", 1, "INT", 2, "QUIT", 3, "USR1", 10, "USR2", 12, "TERM", 15, "URG", 23, "XCPU", 24);

  private final String scratchEntry;

  public RankProcessTable(Path scratch) {
    String entry = "\0" + PodContract.SCRATCH_VARIABLE + "=" + scratch + "\0";
    this.scratchEntry = new String(entry.getBytes(UTF_8), ISO_8859_1);
  }

  public boolean areGone() {
    return list().isEmpty();
  }

  /** Counts the ranks in which some process has a handler for the signal. */
  public long ranksCatching(String signal) {
    var catching = list().stream().filter(one -> one.catches(signal));
    return catching.map(RankProcess::rank).distinct().count();
  }

  /** Sends a signal, such as TERM, to every process or only to those with a handler for it. */
  public void signal(String signal, boolean everyProcess) throws IOException {
    var kill = new ArrayList<>(List.of("/bin/sh", "-c", "kill -s \"$0\" \"$@\"", signal));
    // Parents come first, so that no script goes on to its next line when its child ends.
    list().stream()
        .filter(one -> everyProcess || one.catches(signal))
        .sorted(Comparator.comparing(RankProcess::depth))
        .forEach(one -> kill.add(Long.toString(one.process().pid())));
    try {
      // The kill command prints an error for a process that has ended meanwhile.
      new ProcessBuilder(kill).redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The ranks were not signaled.");
    }
  }

  public Set<Path> openFiles() {
    return list().stream()
        .flatMap(one -> new ProcessProcFiles(one.process()).openFiles())
        .collect(toSet());
  }

  private List<RankProcess> list() {
    return ProcessHandle.allProcesses().flatMap(this::asRankProcess).toList();
  }

  private Stream<RankProcess> asRankProcess(ProcessHandle process) {
    String environment = "\0" + new ProcessProcFiles(process).read("environ");
    Matcher rank = RANK.matcher(environment);
    return environment.contains(scratchEntry) && rank.find()
        ? Stream.of(new RankProcess(process, Integer.parseInt(rank.group(1))))
        : Stream.empty();
  }

  private record RankProcess(ProcessHandle process, int rank) {
    boolean catches(String signal) {
      Matcher mask = CAUGHT.matcher(new ProcessProcFiles(process).read("status"));
      int bit = Objects.requireNonNull(SIGNALS.get(signal), signal) - 1;
      return mask.find() && (Long.parseUnsignedLong(mask.group(1), 16) >>> bit & 1) == 1;
    }

    long depth() {
      return Stream.iterate(
              process.parent(), Optional::isPresent, up -> up.flatMap(ProcessHandle::parent))
          .count();
    }
  }
}
