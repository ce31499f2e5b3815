package io.nightgrid.storage.s3client;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * What a request expects to find under its key. The server refuses it if it finds otherwise.
 *
 * @param eTag for If-Match
 * @param ifNoneMatch the value of that header
 * @param metadata tells two objects of equal content apart, which their ETags don't
 */
public record S3Precondition(
    @Nullable String eTag, @Nullable String ifNoneMatch, @Nullable Map<String, String> metadata) {
  public static final S3Precondition NONE = new S3Precondition(null, null, null);
  public static final S3Precondition ABSENT = new S3Precondition(null, "*", null);

  /** Expects the object as it was listed, or none where it is null. */
  public static S3Precondition of(@Nullable S3Object listed) {
    return listed == null ? ABSENT : tagged(listed.eTag());
  }

  public static S3Precondition tagged(String eTag) {
    return new S3Precondition(eTag, null, null);
  }
}
