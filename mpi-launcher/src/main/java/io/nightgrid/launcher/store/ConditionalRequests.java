package io.nightgrid.launcher.store;

import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * Sends a bucket's requests that carry If-Match.
 *
 * <p>HTTP wants an ETag in quotes, and Ceph answers 412 to that form. So a request that is refused
 * is sent again in the other form, and the form that has worked is tried first from then on.
 */
final class ConditionalRequests {
  private final Bucket bucket;
  private volatile boolean quoted = true;

  ConditionalRequests(Bucket bucket) {
    this.bucket = bucket;
  }

  <T> T send(String key, Expected expected, Request<T> request) throws IOException {
    String eTag = expected.eTag();
    if (eTag == null) {
      return bucket.call(key, s3 -> request.send(s3, null));
    }
    boolean usual = quoted;
    try {
      return bucket.call(key, s3 -> request.send(s3, written(eTag, usual)));
    } catch (RefusedException refused) {
      if (refused.status() != RefusedException.PRECONDITION_FAILED) {
        throw refused;
      }
      try {
        T answer = bucket.call(key, s3 -> request.send(s3, written(eTag, !usual)));
        quoted = !usual;
        return answer;
      } catch (RefusedException refusedAgain) {
        throw refused;
      }
    }
  }

  /** Says whether the server replaces an object if its ETag is the expected one, and only then. */
  boolean areHonored(String prefix) throws IOException {
    String key = prefix + "if-match-" + UUID.randomUUID();
    String eTag = put(key, "1", Expected.ANYTHING);
    try {
      return !replaces(key, "0".repeat(32)) && replaces(key, eTag);
    } finally {
      bucket.delete(key);
    }
  }

  private boolean replaces(String key, String eTag) throws IOException {
    try {
      // The same text, so that a request whose reply was lost can be repeated.
      put(key, "1", Expected.tagged(eTag));
      return true;
    } catch (RefusedException e) {
      if (e.isLostRace() || e.status() == RefusedException.NOT_IMPLEMENTED) {
        return false;
      }
      throw e;
    }
  }

  /** Writes a text, and returns its ETag. */
  String put(String key, String text, Expected expected) throws IOException {
    return send(
            key,
            expected,
            (s3, ifMatch) ->
                s3.putObject(
                    it ->
                        it.bucket(bucket.name())
                            .key(key)
                            .ifMatch(ifMatch)
                            .ifNoneMatch(expected.ifNoneMatch()),
                    RequestBody.fromString(text)))
        .eTag();
  }

  /** Deletes an object, and fails as a lost race if it is not the expected one. */
  void delete(String key, Expected expected) throws IOException {
    check(key, expected);
    try {
      send(
          key,
          expected,
          (s3, ifMatch) ->
              s3.deleteObject(it -> it.bucket(bucket.name()).key(key).ifMatch(ifMatch)));
    } catch (RefusedException e) {
      if (e.status() != RefusedException.NOT_IMPLEMENTED) {
        throw e;
      }
      bucket.delete(key);
    }
  }

  /**
   * Looks at an object just before it is changed. Servers that honor conditions on a PUT may still
   * ignore them on a DELETE, or at the end of an upload in parts.
   */
  void check(String key, Expected expected) throws IOException {
    if (!expected.equals(Expected.ANYTHING) && !matches(bucket.head(key), expected)) {
      throw RefusedException.lostRace(bucket.url(key));
    }
  }

  private static boolean matches(@Nullable HeadObjectResponse found, Expected expected) {
    String eTag = expected.eTag();
    if (found == null || eTag == null) {
      return found == null && eTag == null;
    }
    Map<String, String> metadata = expected.metadata();
    return written(eTag, false).equals(written(found.eTag(), false))
        && (metadata == null || metadata.equals(found.metadata()));
  }

  private static String written(String eTag, boolean inQuotes) {
    String bare = eTag.replace("\"", "");
    return inQuotes ? '"' + bare + '"' : bare;
  }

  /** A request that is given the value of its If-Match header, or null for none. */
  @FunctionalInterface
  interface Request<T> {
    T send(S3Client s3, @Nullable String ifMatch);
  }
}
