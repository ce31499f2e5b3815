package io.nightgrid.launcher.store;

import static java.util.stream.Collectors.joining;

import io.nightgrid.launcher.JobException;
import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Sends a job's inputs from a local folder to its folder in a bucket. */
public final class S3Uploader {
  private static final String CHECKSUM = "nightgrid-input-crc32c";
  private static final int NAMES_SHOWN = 5;

  private final Bucket bucket;
  private final String prefix;
  private final Meter meter;

  public S3Uploader(JobOrder.S3 where, Map<String, String> credentials, Meter meter)
      throws JobException {
    S3Url url = S3Url.parse(where.url());
    this.bucket = new Bucket(S3Clients.of(where, credentials), url.bucket());
    this.prefix = url.prefix();
    this.meter = meter;
  }

  /**
   * Uploads the list and those of its files that are new or changed, and returns how many files.
   * Nothing is deleted.
   *
   * @param overwrite whether to replace objects that differ and came there by another way
   * @throws JobException if there are such objects, before anything is sent
   */
  public int send(Path folder, InputList list, boolean overwrite) throws IOException, JobException {
    var present = new HashMap<String, S3Object>();
    bucket.listAll(prefix).forEach(object -> present.put(object.key(), object));
    var parcels = new ArrayList<Parcel>();
    var foreign = new ArrayList<String>();
    for (InputList.Item file : list.copied()) {
      Path name = file.name();
      Digest digest = file.digest();
      S3Object object = present.get(prefix + file.path());
      String noted = object == null ? null : bucket.metadata(object.key()).get(CHECKSUM);
      if (object != null && holds(object, noted, digest)) {
        continue;
      }
      if (object != null && noted == null) {
        foreign.add(name.toString());
      }
      parcels.add(
          new Parcel(folder.resolve(name), prefix + file.path(), digest, Expected.of(object)));
    }
    if (!foreign.isEmpty() && !overwrite) {
      throw new JobException(
          ("%s holds other versions of %s%s, which Nightgrid didn't upload. Nothing was sent."
                  + " Choose another folder, or replace them with --overwrite.")
              .formatted(
                  bucket.url(prefix),
                  foreign.stream().limit(NAMES_SHOWN).collect(joining(", ")),
                  foreign.size() > NAMES_SHOWN ? " and more" : ""));
    }
    checkCanReplace(parcels);
    long total = parcels.stream().mapToLong(parcel -> parcel.digest().size()).sum();
    long done = 0;
    for (Parcel parcel : parcels) {
      long before = done;
      upload(parcel, size -> meter.moved(before + size, total));
      done += parcel.digest().size();
    }
    new S3Inputs(bucket, prefix).save(list);
    return parcels.size();
  }

  private void checkCanReplace(List<Parcel> parcels) throws IOException, JobException {
    if (parcels.stream().anyMatch(parcel -> parcel.expected().eTag() != null)
        && !bucket.conditional().areHonored(prefix + JobFolderLayout.STORES + "/")) {
      throw new JobException(
          ("The server of %s does not honor conditional writes (If-Match), so an upload could"
                  + " replace a colleague's. Nothing was sent. Upgrade it, or use another.")
              .formatted(bucket.url(prefix)));
    }
  }

  private boolean holds(S3Object object, @Nullable String noted, Digest digest) throws IOException {
    if (object.size() != digest.size()) {
      return false;
    }
    if (noted != null) {
      return noted.equals(digest.crc32c());
    }
    try (InputStream in = bucket.open(object.key())) {
      return Digest.copy(in, Long.MAX_VALUE, OutputStream.nullOutputStream()).equals(digest);
    }
  }

  private void upload(Parcel parcel, LongConsumer sent) throws IOException {
    Digest digest = parcel.digest();
    var metadata = Map.of(CHECKSUM, digest.crc32c());
    try (InputStream in = Files.newInputStream(parcel.file());
        var upload = new Upload(bucket, parcel.key(), digest.size(), metadata, parcel.expected())) {
      if (!Digest.copy(in, Long.MAX_VALUE, upload, sent).equals(digest)) {
        throw new IOException(parcel.file() + " was changed while it was being sent.");
      }
      upload.finish();
    }
  }

  private record Parcel(Path file, String key, Digest digest, Expected expected) {}
}
