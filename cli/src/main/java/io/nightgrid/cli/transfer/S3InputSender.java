package io.nightgrid.cli.transfer;

import io.nightgrid.common.NameLists;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.backend.s3.S3InputSource;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.s3client.S3ClientFactory;
import io.nightgrid.storage.s3client.S3Precondition;
import io.nightgrid.storage.s3client.S3UploadStream;
import io.nightgrid.storage.s3client.S3Url;
import java.io.IOException;
import java.io.InputStream;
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
public final class S3InputSender {
  private static final String CHECKSUM = "nightgrid-input-crc32c";

  private final S3Bucket bucket;
  private final String prefix;
  private final TransferListener listener;

  public S3InputSender(
      JobOrder.S3 where, Map<String, String> credentials, TransferListener listener)
      throws JobSetupException {
    S3Url url = S3Url.parse(where.url());
    this.bucket = new S3Bucket(S3ClientFactory.of(where, credentials), url.bucket());
    this.prefix = url.prefix();
    this.listener = listener;
  }

  /**
   * Uploads the list and those of its files that are new or changed, and returns how many files.
   * Nothing is deleted.
   *
   * @param overwrite whether to replace objects that differ and came there by another way
   * @throws JobSetupException if there are such objects, before anything is sent
   */
  public int send(Path folder, InputFileList list, boolean overwrite)
      throws IOException, JobSetupException {
    var present = new HashMap<String, S3Object>();
    bucket.listAll(prefix).forEach(object -> present.put(object.key(), object));
    var uploads = new ArrayList<PendingUpload>();
    var foreign = new ArrayList<String>();
    for (InputFileList.Item file : list.copied()) {
      Path name = file.name();
      ContentDigest digest = file.digest();
      S3Object object = present.get(prefix + file.path());
      String noted = object == null ? null : bucket.metadata(object.key()).get(CHECKSUM);
      if (object != null && holds(object, noted, digest)) {
        continue;
      }
      if (object != null && noted == null) {
        foreign.add(name.toString());
      }
      uploads.add(
          new PendingUpload(
              folder.resolve(name), prefix + file.path(), digest, S3Precondition.of(object)));
    }
    if (!foreign.isEmpty() && !overwrite) {
      throw new JobSetupException(
          ("%s holds other versions of %s, which Nightgrid didn't upload. Nothing was sent."
                  + " Choose another folder, or replace them with --overwrite.")
              .formatted(bucket.url(prefix), NameLists.abridge(foreign)));
    }
    checkCanReplace(uploads);
    long total = uploads.stream().mapToLong(pending -> pending.digest().size()).sum();
    long done = 0;
    for (PendingUpload pending : uploads) {
      long before = done;
      upload(pending, size -> listener.onProgress(before + size, total));
      done += pending.digest().size();
    }
    new S3InputSource(bucket, prefix).save(list);
    return uploads.size();
  }

  private void checkCanReplace(List<PendingUpload> uploads) throws IOException, JobSetupException {
    if (uploads.stream().anyMatch(pending -> pending.expected().eTag() != null)
        && !bucket.conditional().areHonored(prefix + JobFolderLayout.STORES + "/")) {
      throw new JobSetupException(
          ("The server of %s does not honor conditional writes (If-Match), so an upload could"
                  + " replace a colleague's. Nothing was sent. Upgrade it, or use another.")
              .formatted(bucket.url(prefix)));
    }
  }

  private boolean holds(S3Object object, @Nullable String noted, ContentDigest digest)
      throws IOException {
    if (object.size() != digest.size()) {
      return false;
    }
    if (noted != null) {
      return noted.equals(digest.crc32c());
    }
    try (InputStream in = bucket.open(object.key())) {
      return ContentDigest.of(in).equals(digest);
    }
  }

  private void upload(PendingUpload pending, LongConsumer sent) throws IOException {
    ContentDigest digest = pending.digest();
    var metadata = Map.of(CHECKSUM, digest.crc32c());
    try (InputStream in = Files.newInputStream(pending.file());
        var upload =
            new S3UploadStream(
                bucket, pending.key(), digest.size(), metadata, pending.expected())) {
      if (!ContentDigest.copy(in, Long.MAX_VALUE, upload, sent).equals(digest)) {
        throw new IOException(pending.file() + " was changed while it was being sent.");
      }
      upload.finish();
    }
  }

  private record PendingUpload(
      Path file, String key, ContentDigest digest, S3Precondition expected) {}
}
