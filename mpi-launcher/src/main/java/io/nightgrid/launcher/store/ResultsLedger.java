package io.nightgrid.launcher.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.launcher.FileNames;
import io.nightgrid.launcher.Log;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Whose a results folder is, and what Nightgrid wrote in it. Every other file there is the user's.
 *
 * @param owner null if the folder is nobody's
 */
record ResultsLedger(int version, @Nullable ResultsOwner owner, List<Written> files) {
  static final String FILE = JobFolderLayout.RESERVED_PREFIX + "results.json";
  private static final int VERSION = 1;
  static final ResultsLedger EMPTY = of(null, List.of());

  ResultsLedger {
    files = List.copyOf(files);
    if (owner == null && !files.isEmpty()) {
      owner = ResultsOwner.ofUid(files.get(0).jobUid());
    }
  }

  static ResultsLedger of(@Nullable ResultsOwner owner, List<Written> files) {
    return new ResultsLedger(VERSION, owner, files);
  }

  static ResultsLedger read(Path folder) throws IOException {
    try {
      return parse(Files.readAllBytes(folder.resolve(FILE)), folder.toString());
    } catch (NoSuchFileException absent) {
      return EMPTY;
    }
  }

  static ResultsLedger parse(byte[] text, String folder) {
    try {
      return VersionedJson.read(new String(text, UTF_8), ResultsLedger.class, VERSION);
    } catch (WireFormatException e) {
      Log.say("Every file in %s now counts as the user's. %s".formatted(folder, e.getMessage()));
      return EMPTY;
    }
  }

  void writeTo(Path folder) throws IOException {
    AtomicFiles.writeDurably(folder.resolve(FILE), VersionedJson.write(this));
  }

  void createIfAbsentIn(Path folder) throws IOException {
    AtomicFiles.createIfAbsent(folder.resolve(FILE), VersionedJson.write(this));
  }

  /** Returns the entries that are still as they were left, by name. */
  NavigableMap<String, Written> intactIn(Path folder) throws IOException {
    var intact = new TreeMap<String, Written>();
    for (Written file : files) {
      if (file.isIntactIn(folder)) {
        intact.put(file.name(), file);
      }
    }
    return intact;
  }

  /**
   * One file, folder or link, as Nightgrid left it.
   *
   * @param commit the one that saved its content; null if that was not recorded
   */
  record Written(
      String name,
      String jobUid,
      Digest digest,
      Instant modified,
      PathAttributes attributes,
      Lineage.@Nullable Commit commit) {
    Written {
      requireNonNull(name, "name");
      requireNonNull(jobUid, "jobUid");
      requireNonNull(digest, "digest");
      attributes = requireNonNullElse(attributes, PathAttributes.PLAIN_FILE);
    }

    static Written of(ResultFile result, String jobUid, Instant modified) {
      return new Written(
          result.name(), jobUid, result.digest(), modified, result.attributes(), result.commit());
    }

    /** Says whether it has the result's type and content, whatever its mode. */
    boolean holds(ResultFile result) {
      return attributes.type() == result.attributes().type()
          && attributes.target().equals(result.attributes().target())
          && digest.equals(result.digest());
    }

    /** Says whether it is still as it was left. Once edited, it is the user's. */
    boolean isIntactIn(Path folder) throws IOException {
      Path path = folder.resolve(FileNames.pathOf(name));
      if (!path.normalize().startsWith(folder.normalize()) || !Files.exists(path, NOFOLLOW_LINKS)) {
        return false;
      }
      var found = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
      return switch (attributes.type()) {
        case FOLDER -> found.isDirectory();
        case LINK -> PathAttributes.of(path).equals(attributes);
        case FILE ->
            found.isRegularFile()
                && found.size() == digest.size()
                && found.lastModifiedTime().toInstant().equals(modified);
      };
    }
  }
}
