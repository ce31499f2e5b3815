package io.nightgrid.launcher.checkpoint;

import java.util.List;
import java.util.TreeMap;

/**
 * The stored content of one host's run directory, or of all of a gang's.
 *
 * @param folders listed so that empty ones come back too
 */
public record Snapshot(List<String> folders, List<StoredFile> files) {
  public static final Snapshot EMPTY = new Snapshot(List.of(), List.of());

  public Snapshot {
    folders = List.copyOf(folders);
    files = List.copyOf(files);
  }

  public static Snapshot merge(List<Snapshot> hosts) {
    return new Snapshot(
        hosts.stream().flatMap(host -> host.folders.stream()).distinct().sorted().toList(),
        hosts.stream().flatMap(host -> host.files.stream()).distinct().toList());
  }

  /** Returns these files, and those of the other whose paths these don't have. */
  public Snapshot over(Snapshot other) {
    var all = new TreeMap<String, StoredFile>();
    other.files.forEach(file -> all.put(file.path(), file));
    files.forEach(file -> all.put(file.path(), file));
    return new Snapshot(folders, List.copyOf(all.values()));
  }

  public long bytes() {
    return files.stream().mapToLong(file -> file.digest().size()).sum();
  }
}
