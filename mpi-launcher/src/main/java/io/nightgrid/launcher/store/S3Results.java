package io.nightgrid.launcher.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.launcher.store.JobStorage.Result;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * The folder {@code results/<job name>/} in a bucket, with the rules of {@link ResultsFolder}.
 *
 * <p>Each object that Nightgrid writes says so in its metadata. An upload by the user replaces the
 * metadata, and a copy has it under the wrong name, so either is the user's.
 */
final class S3Results {
  private static final String JOB = "nightgrid-job";
  private static final String NAME = "nightgrid-name";
  private static final String CHECKSUM = "nightgrid-crc32c";

  private final Bucket bucket;
  private final String folder;
  private final String jobUid;

  /** Spares a request for each object that is listed as it was the last time. */
  private Map<S3Object, Map<String, String>> known = Map.of();

  S3Results(Bucket bucket, String folder, String jobUid) {
    this.bucket = bucket;
    this.folder = folder;
    this.jobUid = jobUid;
  }

  synchronized void publish(List<Result> results, S3Store store) throws IOException {
    // It keeps the folder out of other jobs' inputs.
    bucket.putIfAbsent(folder + ResultsLedger.FILE, "{\"version\":1,\"files\":[]}");
    var taken = new HashSet<String>();
    Map<String, Digest> own = claimOwnObjects(taken);
    for (Result result : results) {
      String name = result.name();
      while (!taken.add(name)) {
        name += ".new";
      }
      if (!result.digest().equals(own.remove(name))) {
        write(name, result, store);
      }
    }
    for (String outdated : own.keySet()) {
      bucket.delete(folder + outdated);
    }
  }

  /**
   * Returns this job's objects, having set aside those of an earlier job of its name.
   *
   * @param foreign gets the names of all others
   */
  private Map<String, Digest> claimOwnObjects(Set<String> foreign) throws IOException {
    var present = new HashMap<S3Object, Map<String, String>>();
    for (S3Object object : bucket.listAll(folder)) {
      Map<String, String> metadata = known.get(object);
      present.put(object, metadata == null ? bucket.metadata(object.key()) : metadata);
      foreign.add(nameOf(object));
    }
    known = present;

    var own = new HashMap<String, Digest>();
    for (Map.Entry<S3Object, Map<String, String>> entry : present.entrySet()) {
      S3Object object = entry.getKey();
      String name = nameOf(object);
      if (!fingerprint(name).equals(entry.getValue().get(NAME))) {
        continue;
      }
      String writer = entry.getValue().getOrDefault(JOB, "");
      String aside = "earlier-" + writer + "/" + name;
      if (writer.equals(jobUid)) {
        own.put(name, new Digest(object.size(), entry.getValue().getOrDefault(CHECKSUM, "")));
        foreign.remove(name);
      } else if (foreign.add(aside)) {
        Multipart.copy(bucket, object, folder + aside);
        bucket.delete(object.key());
        foreign.remove(name);
      }
    }
    return own;
  }

  private void write(String name, Result result, S3Store store) throws IOException {
    var metadata = Map.of(JOB, jobUid, NAME, fingerprint(name), CHECKSUM, result.digest().crc32c());
    try (var upload = new Upload(bucket, folder + name, result.digest().size(), metadata)) {
      if (!store.unpack(result.key(), upload).equals(result.digest())) {
        throw new IOException("The stored copy of %s is damaged.".formatted(result.name()));
      }
      upload.finish();
    }
  }

  private String nameOf(S3Object object) {
    return object.key().substring(folder.length());
  }

  /** Metadata can hold ASCII only. */
  private String fingerprint(String name) {
    return UUID.nameUUIDFromBytes((folder + name).getBytes(UTF_8)).toString();
  }
}
