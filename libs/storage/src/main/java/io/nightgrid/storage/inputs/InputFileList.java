package io.nightgrid.storage.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.nightgrid.common.Sha256;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.job.JobFolderLayout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job's inputs as they were submitted. The list lies in the job's folder under its own SHA-256,
 * which {@code spec.inputList} holds, so jobs with the same inputs share one.
 *
 * @param user the job's, who alone may read the list
 * @param uploadedFrom the local folder of a job in S3
 */
public record InputFileList(
    int version,
    long user,
    InputSelectionRules selection,
    @Nullable String uploadedFrom,
    List<String> folders,
    List<Item> files) {
  static final int VERSION = 1;

  /** Returns the list of a job that copies nothing. It shows that a host has the right folder. */
  public static InputFileList ofScript(long user, List<Item> script) {
    return new InputFileList(VERSION, user, InputSelectionRules.DEFAULT, null, List.of(), script);
  }

  /** Returns the list of a job whose files are chosen when it first starts. */
  public static InputFileList deferred(long user, InputFormat format) {
    var selection = new InputSelectionRules(format, List.of(), List.of());
    return new InputFileList(VERSION, user, selection, null, List.of(), List.of());
  }

  /** Says whether this is a {@link #deferred} list. Any other holds the job's main input. */
  public boolean isDeferredFor(MainInputPath input) {
    return !input.isNone() && files.isEmpty() && folders.isEmpty();
  }

  public static Path nameOf(String id) {
    return Path.of(JobFolderLayout.STORES, JobFolderLayout.INPUT_LISTS, id + ".json");
  }

  /** Returns nothing if the job's folder lacks the list, or holds it damaged. */
  public static Optional<InputFileList> read(InputFileSource source, String id) throws IOException {
    try (InputStream in = source.open(nameOf(id))) {
      String text = new String(in.readAllBytes(), UTF_8);
      return sha256(text).equals(id) ? Optional.of(parse(text)) : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  static InputFileList parse(String text) throws IOException {
    try {
      return VersionedJson.read(text, InputFileList.class, VERSION);
    } catch (WireFormatException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  public String id() {
    return sha256(text());
  }

  public String text() {
    return VersionedJson.write(this);
  }

  public InputFileList withOrigin(@Nullable String localFolder) {
    return new InputFileList(version, user, selection, localFolder, folders, files);
  }

  /**
   * Narrows a list of a bucket's folder to the files of an upload, with their modes, and the newer
   * ones. The folder also holds what earlier uploads have left.
   */
  public InputFileList asUploadOf(InputFileList upload, List<Item> newer) {
    Map<String, Item> sent = upload.files.stream().collect(toMap(Item::path, file -> file));
    Set<Item> added = Set.copyOf(newer);
    var kept = new ArrayList<Item>();
    for (Item file : files) {
      Item old = sent.get(file.path());
      if (old != null) {
        kept.add(
            new Item(file.path(), file.digest(), file.diskBytes(), old.mode(), old.required()));
      } else if (added.contains(file)) {
        kept.add(file);
      }
    }
    return new InputFileList(version, user, selection, upload.uploadedFrom, upload.folders, kept);
  }

  InputFileList without(List<Item> others) {
    Set<Item> dropped = Set.copyOf(others);
    List<Item> rest = files.stream().filter(file -> !dropped.contains(file)).toList();
    return new InputFileList(version, user, selection, uploadedFrom, folders, rest);
  }

  /** Returns the files of which every host gets a copy. */
  public List<Item> copied() {
    return files.stream().filter(file -> MainInputPath.isInside(file.name())).toList();
  }

  /** Returns the paths of this list's files that the newer list lacks or has with other content. */
  public List<String> changedIn(InputFileList newer) {
    Map<String, ContentDigest> now = newer.files.stream().collect(toMap(Item::path, Item::digest));
    return files.stream()
        .filter(file -> !file.digest().equals(now.get(file.path())))
        .map(Item::path)
        .toList();
  }

  private static String sha256(String text) {
    return HexFormat.of().formatHex(Sha256.of(text));
  }

  /**
   * One file.
   *
   * @param path relative to the job's folder. A file outside that is checked, and not copied.
   * @param diskBytes the room that a copy takes, without its holes
   * @param required false for a file that the main input is known not to name
   */
  public record Item(
      String path, ContentDigest digest, long diskBytes, int mode, boolean required) {
    public Path name() {
      return FileNameCodec.pathOf(path);
    }
  }
}
