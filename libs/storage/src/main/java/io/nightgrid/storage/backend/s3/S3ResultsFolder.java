package io.nightgrid.storage.backend.s3;

import static java.lang.Integer.parseInt;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.results.PublishedResults.Item;
import io.nightgrid.storage.results.PublishingJob;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsLedger;
import io.nightgrid.storage.results.ResultsLedger.WrittenFile;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.s3client.S3MultipartUpload;
import io.nightgrid.storage.s3client.S3Precondition;
import io.nightgrid.storage.s3client.S3UploadStream;
import io.nightgrid.storage.store.CommitLineage.Commit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * The objects of one results folder in a bucket.
 *
 * <p>Each object that Nightgrid writes says so in its metadata. An upload by the user replaces the
 * metadata, and a copy has it under the wrong name, so either is the user's. A bucket has no links
 * or folders, so the ledger lists those. Every change is conditional on what was listed.
 */
final class S3ResultsFolder {
  private static final String JOB = "nightgrid-job";
  private static final String NAME = "nightgrid-name";
  private static final String CHECKSUM = "nightgrid-crc32c";
  private static final String MODE = "nightgrid-mode";
  private static final String COMMIT = "nightgrid-commit";

  private final S3Bucket bucket;
  private final String prefix;

  /** Spares a request for each object that is listed as it was the last time. */
  private Map<S3Object, Map<String, String>> metadataCache = new HashMap<>();

  S3ResultsFolder(S3Bucket bucket, String prefix) {
    this.bucket = bucket;
    this.prefix = prefix;
  }

  String url() {
    return bucket.url(prefix);
  }

  /** Returns the folder whose name is this one's with a suffix. */
  S3ResultsFolder sibling(String suffix) {
    return new S3ResultsFolder(bucket, prefix.substring(0, prefix.length() - 1) + suffix + "/");
  }

  boolean isEmpty() throws IOException {
    S3Bucket.Folder content = bucket.listFolder(prefix);
    return content.objects().isEmpty() && content.folders().isEmpty();
  }

  Optional<ResultsLedger> readLedger() throws IOException {
    try (InputStream in = bucket.open(prefix + ResultsLedger.FILE)) {
      return Optional.of(ResultsLedger.parse(in.readAllBytes(), url()));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  void writeLedger(ResultsLedger ledger, S3Precondition precondition) throws IOException {
    String text = VersionedJson.write(ledger);
    bucket.conditional().put(prefix + ResultsLedger.FILE, text, precondition);
  }

  void createLedgerIfAbsent(ResultsLedger ledger) throws IOException {
    bucket.putIfAbsent(prefix + ResultsLedger.FILE, VersionedJson.write(ledger));
  }

  /** Lists the folder. The ledger is read last, so it is no older than any listed object. */
  Contents listContents() throws IOException {
    var objects = new TreeMap<String, ListedObject>();
    var present = new HashMap<S3Object, Map<String, String>>();
    S3Object ledger = null;
    for (S3Object object : bucket.listAll(prefix)) {
      String name = object.key().substring(prefix.length());
      if (name.equals(ResultsLedger.FILE)) {
        ledger = object;
        continue;
      }
      Map<String, String> metadata = metadataOf(object);
      if (metadata != null) {
        present.put(object, metadata);
        objects.put(
            name, new ListedObject(name, object, metadata, describe(name, object, metadata)));
      }
    }
    metadataCache = present;
    return new Contents(
        objects, readLedger().orElse(ResultsLedger.EMPTY), S3Precondition.of(ledger));
  }

  /** Returns null for an object that has been deleted since it was listed. */
  private @Nullable Map<String, String> metadataOf(S3Object object) throws IOException {
    Map<String, String> metadata = metadataCache.get(object);
    if (metadata != null) {
      return metadata;
    }
    HeadObjectResponse head = bucket.head(object.key());
    return head == null ? null : head.metadata();
  }

  private @Nullable WrittenFile describe(
      String name, S3Object object, Map<String, String> metadata) {
    String job = metadata.get(JOB);
    String checksum = metadata.get(CHECKSUM);
    if (job == null || checksum == null || !fingerprint(name).equals(metadata.get(NAME))) {
      return null;
    }
    String[] parts = metadata.getOrDefault(COMMIT, "").split("/", -1);
    Commit commit = parts.length == 2 ? new Commit(parseInt(parts[0]), parseInt(parts[1])) : null;
    var digest = new ContentDigest(object.size(), checksum);
    return new WrittenFile(
        name, job, digest, object.lastModified(), attributesIn(metadata), commit);
  }

  /** The mode also holds for a result that has been renamed, and so counts as the user's. */
  private static PathAttributes attributesIn(Map<String, String> metadata) {
    String mode = metadata.getOrDefault(MODE, "");
    return PathAttributes.file(mode.matches("[0-7]{1,3}") ? parseInt(mode, 8) : 0);
  }

  InputStream open(String name, long offset, String eTag) throws IOException {
    return bucket.open(prefix + name, offset, S3Precondition.tagged(eTag));
  }

  /** Uploads a result in place of the listed object, or of none. The server copies what it has. */
  void write(
      ResultFile result, String jobUid, ResultContentSource source, @Nullable ListedObject present)
      throws IOException {
    var metadata =
        Map.of(
            JOB, jobUid,
            NAME, fingerprint(result.name()),
            CHECKSUM, result.digest().crc32c(),
            MODE, Integer.toOctalString(result.attributes().mode()),
            COMMIT, result.commit().attempt() + "/" + result.commit().manifest());
    S3Precondition precondition =
        present == null ? S3Precondition.ABSENT : uncacheAndExpect(present);
    try (var upload =
        new S3UploadStream(
            bucket, prefix + result.name(), result.digest().size(), metadata, precondition)) {
      WrittenFile written = present == null ? null : present.written();
      long from =
          written != null && result.continues(written.digest())
              ? upload.beginWithPresentObject(written.digest().size())
              : 0;
      source.copy(result, from, upload);
      upload.finish();
    }
  }

  void delete(ListedObject listed) throws IOException {
    bucket.conditional().delete(listed.object().key(), uncacheAndExpect(listed));
  }

  /** Moves an object to a free name. Under another name than its own, it counts as the user's. */
  void move(ListedObject listed, S3ResultsFolder other, String name) throws IOException {
    move(listed, other, name, listed.written() != null && name.equals(listed.name()));
  }

  /** Does the same, and says whether the object goes on counting as the job's. */
  void move(ListedObject listed, S3ResultsFolder other, String name, boolean staysResult)
      throws IOException {
    var metadata = new HashMap<>(listed.metadata());
    if (staysResult) {
      metadata.put(NAME, other.fingerprint(name));
    }
    S3MultipartUpload.copy(bucket, listed.object(), other.prefix + name, metadata);
    delete(listed);
  }

  /** Two objects of one content and one second are listed alike, whatever their metadata. */
  private S3Precondition uncacheAndExpect(ListedObject listed) {
    metadataCache.remove(listed.object());
    return new S3Precondition(listed.object().eTag(), null, listed.metadata());
  }

  /** Metadata can hold ASCII only. */
  private String fingerprint(String name) {
    return UUID.nameUUIDFromBytes((prefix + name).getBytes(UTF_8)).toString();
  }

  /**
   * One object.
   *
   * @param written null if the object is the user's
   */
  record ListedObject(
      String name, S3Object object, Map<String, String> metadata, @Nullable WrittenFile written) {
    Item toItem() {
      ContentDigest digest = written == null ? null : written.digest();
      PathAttributes attributes = attributesIn(metadata);
      return new Item(
          name, object.size(), object.lastModified(), object.eTag(), digest, attributes);
    }
  }

  /**
   * The folder at one moment.
   *
   * @param listedLedger what a write of the ledger must find
   */
  record Contents(
      Map<String, ListedObject> objects, ResultsLedger ledger, S3Precondition listedLedger) {
    @Nullable PublishingJob owner() {
      if (ledger.owner() != null) {
        return ledger.owner();
      }
      var written = objects.values().stream().map(ListedObject::written).filter(Objects::nonNull);
      return written.findFirst().map(file -> PublishingJob.ofUid(file.jobUid())).orElse(null);
    }
  }
}
