package io.nightgrid.storage.s3client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** One bucket, whose errors are {@link IOException}s that name the object. */
public final class S3Bucket {
  private static final int TRIES_AFTER_CONFLICT = 5;

  private final S3Client client;
  private final String name;
  private final S3ConditionalRequestSender conditional = new S3ConditionalRequestSender(this);

  public S3Bucket(S3Client client, String name) {
    this.client = client;
    this.name = name;
  }

  String name() {
    return name;
  }

  public S3ConditionalRequestSender conditional() {
    return conditional;
  }

  /** Creates an object, and returns false if the server says that its key is taken. */
  public boolean putIfAbsent(String key, String text) throws IOException {
    var body = RequestBody.fromString(text, UTF_8);
    for (int tries = 1; ; tries++) {
      try {
        call(key, s3 -> s3.putObject(put -> put.bucket(name).key(key).ifNoneMatch("*"), body));
        return true;
      } catch (S3ErrorResponseException e) {
        if (e.status() == S3ErrorResponseException.PRECONDITION_FAILED) {
          return false;
        }
        // A conflict means that another writer was at work, and not yet who has won.
        if (e.status() != S3ErrorResponseException.CONFLICT || tries == TRIES_AFTER_CONFLICT) {
          throw e;
        }
      }
    }
  }

  public void put(String key, String text) throws IOException {
    conditional.put(key, text, S3Precondition.NONE);
  }

  /**
   * Opens an object. A transfer that breaks off throws, and never looks like the object's end.
   *
   * @throws NoSuchFileException if there is no such object
   */
  public InputStream open(String key) throws IOException {
    return open(key, 0, S3Precondition.NONE);
  }

  /** Opens an object at an offset before its end. */
  public InputStream open(String key, long offset, S3Precondition precondition) throws IOException {
    String range = offset == 0 ? null : "bytes=" + offset + "-";
    try {
      var get = GetObjectRequest.builder().bucket(name).key(key).range(range);
      var body =
          conditional.send(key, precondition, (s3, tag) -> s3.getObject(get.ifMatch(tag).build()));
      return new S3DownloadStream(body, requireNonNullElse(body.response().contentLength(), 0L));
    } catch (S3ErrorResponseException e) {
      throw e.isMissingObject() ? new NoSuchFileException(url(key)) : e;
    }
  }

  public Map<String, String> metadata(String key) throws IOException {
    return call(key, s3 -> s3.headObject(head -> head.bucket(name).key(key))).metadata();
  }

  public @Nullable HeadObjectResponse head(String key) throws IOException {
    try {
      return call(key, s3 -> s3.headObject(head -> head.bucket(name).key(key)));
    } catch (S3ErrorResponseException e) {
      if (e.status() == S3ErrorResponseException.NOT_FOUND) {
        return null;
      }
      throw e;
    }
  }

  public List<S3Object> listAll(String prefix) throws IOException {
    return list(prefix, null).objects();
  }

  public Folder listFolder(String prefix) throws IOException {
    return list(prefix, "/");
  }

  private Folder list(String prefix, @Nullable String delimiter) throws IOException {
    var request = ListObjectsV2Request.builder().bucket(name).prefix(prefix).delimiter(delimiter);
    // XML can't carry every character of a key, so the server is asked to escape them.
    request.encodingType(EncodingType.URL);
    return call(
        prefix,
        s3 -> {
          var found = new Folder(new ArrayList<>(), new ArrayList<>());
          for (ListObjectsV2Response page : s3.listObjectsV2Paginator(request.build())) {
            // Consoles mark a folder with an empty object.
            page.contents().stream()
                .filter(o -> !o.key().endsWith("/"))
                .forEach(found.objects::add);
            page.commonPrefixes().forEach(folder -> found.folders.add(folder.prefix()));
          }
          return found;
        });
  }

  public void delete(String key) throws IOException {
    call(key, s3 -> s3.deleteObject(delete -> delete.bucket(name).key(key)));
  }

  public <T> T call(String key, Function<S3Client, T> request) throws IOException {
    try {
      return request.apply(client);
    } catch (S3Exception e) {
      String code = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
      throw new S3ErrorResponseException(url(key), e.statusCode(), requireNonNullElse(code, ""));
    } catch (SdkException | UncheckedIOException e) {
      throw new IOException(url(key) + ": " + e.getMessage(), e);
    }
  }

  public String url(String key) {
    return "s3://" + name + "/" + key;
  }

  /** The objects in a folder, and the prefixes of its subfolders. */
  public record Folder(List<S3Object> objects, List<String> folders) {}
}
