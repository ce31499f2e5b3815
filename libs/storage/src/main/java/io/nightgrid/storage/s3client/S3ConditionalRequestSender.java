package io.nightgrid.storage.s3client;

import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.DeleteObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/**
 * Sends a bucket's requests that carry If-Match.
 *
 * <p>HTTP wants an ETag in quotes, and Ceph answers 412 to that form. So a request that is refused
 * is sent again in the other form, and the form that has worked is tried first from then on.
 */
public final class S3ConditionalRequestSender {
  private final S3Bucket bucket;
  private volatile boolean quoted = true;

  S3ConditionalRequestSender(S3Bucket bucket) {
    this.bucket = bucket;
  }

  <T> T send(String key, S3Precondition precondition, Request<T> request) throws IOException {
    String eTag = precondition.eTag();
    if (eTag == null) {
      return bucket.call(key, s3 -> request.send(s3, null));
    }
    boolean usual = quoted;
    try {
      return bucket.call(key, s3 -> request.send(s3, formatETag(eTag, usual)));
    } catch (S3ErrorResponseException refused) {
      if (refused.status() != S3ErrorResponseException.PRECONDITION_FAILED) {
        throw refused;
      }
      try {
        T answer = bucket.call(key, s3 -> request.send(s3, formatETag(eTag, !usual)));
        quoted = !usual;
        return answer;
      } catch (S3ErrorResponseException refusedAgain) {
        throw refused;
      }
    }
  }

  /** Says whether the server replaces an object if its ETag is the expected one, and only then. */
  public boolean areHonored(String prefix) throws IOException {
    String key = prefix + "if-match-" + UUID.randomUUID();
    String eTag = put(key, "1", S3Precondition.NONE);
    try {
      return !replaces(key, "0".repeat(32)) && replaces(key, eTag);
    } finally {
      bucket.delete(key);
    }
  }

  private boolean replaces(String key, String eTag) throws IOException {
    try {
      // The same text, so that a request whose reply was lost can be repeated.
      put(key, "1", S3Precondition.tagged(eTag));
      return true;
    } catch (S3ErrorResponseException e) {
      if (e.isLostRace() || e.status() == S3ErrorResponseException.NOT_IMPLEMENTED) {
        return false;
      }
      throw e;
    }
  }

  /** Writes a text, and returns its ETag. */
  public String put(String key, String text, S3Precondition precondition) throws IOException {
    return put(key, RequestBody.fromString(text), Map.of(), precondition);
  }

  String put(
      String key, RequestBody body, Map<String, String> metadata, S3Precondition precondition)
      throws IOException {
    var put = PutObjectRequest.builder().bucket(bucket.name()).key(key).metadata(metadata);
    put.ifNoneMatch(precondition.ifNoneMatch());
    return send(
            key, precondition, (s3, ifMatch) -> s3.putObject(put.ifMatch(ifMatch).build(), body))
        .eTag();
  }

  /** Deletes an object, and fails as a lost race if it is not the expected one. */
  public void delete(String key, S3Precondition precondition) throws IOException {
    check(key, precondition);
    try {
      var delete = DeleteObjectRequest.builder().bucket(bucket.name()).key(key);
      send(key, precondition, (s3, ifMatch) -> s3.deleteObject(delete.ifMatch(ifMatch).build()));
    } catch (S3ErrorResponseException e) {
      if (e.status() != S3ErrorResponseException.NOT_IMPLEMENTED) {
        throw e;
      }
      bucket.delete(key);
    }
  }

  /**
   * Looks at an object just before it is changed. Servers that honor conditions on a PUT may still
   * ignore them on a DELETE, or at the end of an upload in parts.
   */
  void check(String key, S3Precondition precondition) throws IOException {
    if (!precondition.equals(S3Precondition.NONE) && !matches(bucket.head(key), precondition)) {
      throw S3ErrorResponseException.lostRace(bucket.url(key));
    }
  }

  private static boolean matches(@Nullable HeadObjectResponse found, S3Precondition precondition) {
    String eTag = precondition.eTag();
    if (found == null || eTag == null) {
      return found == null && eTag == null;
    }
    Map<String, String> metadata = precondition.metadata();
    return formatETag(eTag, false).equals(formatETag(found.eTag(), false))
        && (metadata == null || metadata.equals(found.metadata()));
  }

  private static String formatETag(String eTag, boolean inQuotes) {
    String bare = eTag.replace("\"", "");
    return inQuotes ? '"' + bare + '"' : bare;
  }

  /** A request that is given the value of its If-Match header, or null for none. */
  @FunctionalInterface
  interface Request<T> {
    T send(S3Client s3, @Nullable String ifMatch);
  }
}
