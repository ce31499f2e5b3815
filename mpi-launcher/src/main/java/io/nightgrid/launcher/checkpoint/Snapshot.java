package io.nightgrid.launcher.checkpoint;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import io.nightgrid.launcher.store.Lineage;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The stored content of one host's run directory, or of all of a gang's.
 *
 * @param entries its folders and links
 * @param unsaved a sentence for each way in which outputs are missing; a job with any must not
 *     succeed
 */
public record Snapshot(
    @JsonAlias("folders") List<StoredEntry> entries,
    List<StoredFile> files,
    Lineage lineage,
    List<String> unsaved) {
  public static final Snapshot EMPTY = new Snapshot(List.of(), List.of());

  @JsonCreator
  public Snapshot {
    entries = List.copyOf(entries);
    files = List.copyOf(files);
    unsaved = List.copyOf(requireNonNullElse(unsaved, List.of()));
    lineage = requireNonNullElse(lineage, Lineage.NONE);
    for (StoredFile file : files) {
      lineage = lineage.with(Keys.commitOf(file.key()));
    }
  }

  public Snapshot(List<StoredEntry> entries, List<StoredFile> files) {
    this(entries, files, Lineage.NONE, List.of());
  }

  /** Joins the snapshots that the hosts of one attempt have made on the same base. */
  public static Snapshot merge(List<Snapshot> hosts) {
    var entries = new TreeMap<String, StoredEntry>();
    hosts.stream()
        .flatMap(host -> host.entries.stream())
        .forEach(
            entry ->
                entries.merge(
                    entry.path(),
                    entry,
                    (first, next) -> next.output() && !first.output() ? next : first));
    return new Snapshot(
        List.copyOf(entries.values()),
        hosts.stream().flatMap(host -> host.files.stream()).distinct().toList(),
        hosts.get(0).lineage,
        hosts.stream().flatMap(host -> host.unsaved.stream()).distinct().toList());
  }

  /** Returns all of this, and what the other has under paths that this doesn't. */
  public Snapshot over(Snapshot other) {
    var allFiles = new TreeMap<String, StoredFile>();
    var allEntries = new TreeMap<String, StoredEntry>();
    for (Snapshot layer : List.of(other, this)) {
      for (StoredFile file : layer.files) {
        allFiles.put(file.path(), file);
        allEntries.remove(file.path());
      }
      for (StoredEntry entry : layer.entries) {
        allEntries.put(entry.path(), entry);
        allFiles.remove(entry.path());
      }
    }
    return new Snapshot(
        List.copyOf(allEntries.values()),
        List.copyOf(allFiles.values()),
        lineage,
        Stream.concat(unsaved.stream(), other.unsaved.stream()).distinct().toList());
  }

  public long bytes() {
    return files.stream().mapToLong(file -> file.digest().size()).sum();
  }
}
