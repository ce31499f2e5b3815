package io.nightgrid.storage.backend.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileRange;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.s3client.S3ErrorResponseException;
import io.nightgrid.storage.s3client.S3MultipartUpload;
import io.nightgrid.storage.s3client.S3Precondition;
import io.nightgrid.storage.s3client.S3UploadStream;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A store below a prefix of a bucket. Texts are plain, and files are compressed with Zstandard. */
public record S3JobStore(S3Bucket bucket, String root) implements JobStore {
  /** Fast enough to fill a desktop's network link from one core. */
  private static final int ZSTD_LEVEL = 1;

  private static final String PROBE = "conditional-write";

  /**
   * Says whether the server refuses to create an object twice. Some ignore the condition, and would
   * let two attempts commit.
   */
  boolean honorsConditionalWrites() throws IOException {
    try {
      return !bucket.putIfAbsent(root + PROBE, "1") || !bucket.putIfAbsent(root + PROBE, "2");
    } catch (S3ErrorResponseException e) {
      if (e.status() == S3ErrorResponseException.NOT_IMPLEMENTED) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public boolean createIfAbsent(String key, String text) throws IOException {
    // A client whose reply was lost asks again, and is told that its own object exists.
    return bucket.putIfAbsent(root + key, text) || read(key).equals(Optional.of(text));
  }

  @Override
  public void replace(String key, String text) throws IOException {
    bucket.put(root + key, text);
  }

  @Override
  public Optional<String> read(String key) throws IOException {
    try (InputStream in = bucket.open(root + key)) {
      return Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  @Override
  public ContentDigest upload(FileRange source, String key) throws IOException {
    long size = Math.min(source.size(), Files.size(source.file()));
    try (var upload = new S3UploadStream(bucket, root + key, size, Map.of(), S3Precondition.NONE);
        var compressor = new ZstdOutputStreamNoFinalizer(upload, ZSTD_LEVEL)) {
      ContentDigest digest = source.copyTo(compressor);
      compressor.closeWithoutClosingParentStream();
      upload.finish();
      return digest;
    }
  }

  /** The digest of a damaged object matches no file's. */
  @Override
  public ContentDigest download(String key, OutputStream target) throws IOException {
    try (InputStream in = new ZstdInputStreamNoFinalizer(bucket.open(root + key))) {
      return ContentDigest.copy(in, Long.MAX_VALUE, target);
    } catch (ZstdIOException damaged) {
      return new ContentDigest(-1, "");
    }
  }

  @Override
  public List<String> list(String prefix) throws IOException {
    return bucket.listAll(root + prefix).stream()
        .map(object -> object.key().substring(root.length()))
        .toList();
  }

  @Override
  public void delete(String key) throws IOException {
    bucket.delete(root + key);
  }

  @Override
  public void dropUnfinishedUploads() throws IOException {
    S3MultipartUpload.dropAll(bucket, root);
  }
}
