package io.nightgrid.storage.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.store.CommitLineage.Commit;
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
public record ResultsLedger(int version, @Nullable PublishingJob owner, List<WrittenFile> files) {
  public static final String FILE = JobFolderLayout.RESERVED_PREFIX + "results.json";
  private static final int VERSION = 1;
  public static final ResultsLedger EMPTY = of(null, List.of());

  public ResultsLedger {
    files = List.copyOf(files);
    if (owner == null && !files.isEmpty()) {
      owner = PublishingJob.ofUid(files.get(0).jobUid());
    }
  }

  public static ResultsLedger of(@Nullable PublishingJob owner, List<WrittenFile> files) {
    return new ResultsLedger(VERSION, owner, files);
  }

  public static ResultsLedger read(Path folder) throws IOException {
    try {
      return parse(Files.readAllBytes(folder.resolve(FILE)), folder.toString());
    } catch (NoSuchFileException absent) {
      return EMPTY;
    }
  }

  public static ResultsLedger parse(byte[] text, String folder) {
    try {
      return VersionedJson.read(new String(text, UTF_8), ResultsLedger.class, VERSION);
    } catch (WireFormatException e) {
      PodLog.info(
          "Every file in %s now counts as the user's. %s".formatted(folder, e.getMessage()));
      return EMPTY;
    }
  }

  public void writeTo(Path folder) throws IOException {
    AtomicFiles.writeDurably(folder.resolve(FILE), VersionedJson.write(this));
  }

  public void createIfAbsentIn(Path folder) throws IOException {
    AtomicFiles.createIfAbsent(folder.resolve(FILE), VersionedJson.write(this));
  }

  /** Returns the entries that are still as they were left, by name. */
  public NavigableMap<String, WrittenFile> intactIn(Path folder) throws IOException {
    var intact = new TreeMap<String, WrittenFile>();
    for (WrittenFile file : files) {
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
  public record WrittenFile(
      String name,
      String jobUid,
      ContentDigest digest,
      Instant modified,
      PathAttributes attributes,
      @Nullable Commit commit) {
    public WrittenFile {
      requireNonNull(name, "name");
      requireNonNull(jobUid, "jobUid");
      requireNonNull(digest, "digest");
      attributes = requireNonNullElse(attributes, PathAttributes.PLAIN_FILE);
    }

    public static WrittenFile of(ResultFile result, String jobUid, Instant modified) {
      return new WrittenFile(
          result.name(), jobUid, result.digest(), modified, result.attributes(), result.commit());
    }

    public WrittenFile renamed(String newName) {
      return new WrittenFile(newName, jobUid, digest, modified, attributes, commit);
    }

    /** Describes a fetched copy, whose commit is not known. */
    public static WrittenFile ofCopy(
        PublishedResults.Item item, String jobUid, ContentDigest digest, Instant modified) {
      return new WrittenFile(item.name(), jobUid, digest, modified, item.attributes(), null);
    }

    /**
     * Says whether it has the result's type and content, whatever its mode. An equal CRC-32C alone
     * would not show that a later commit has left it as it was.
     */
    public boolean holds(ResultFile result) {
      return attributes.type() == result.attributes().type()
          && attributes.target().equals(result.attributes().target())
          && digest.equals(result.digest())
          && (commit == null
              || commit.equals(result.commit())
              || digest.equals(result.grownFrom()));
    }

    /** Says whether it is still as it was left. Once edited, it is the user's. */
    public boolean isIntactIn(Path folder) throws IOException {
      Path path = folder.resolve(FileNameCodec.pathOf(name));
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
