package io.nightgrid.launcher.store;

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
record Expected(
    @Nullable String eTag, @Nullable String ifNoneMatch, @Nullable Map<String, String> metadata) {
  static final Expected ANYTHING = new Expected(null, null, null);
  static final Expected NOTHING = new Expected(null, "*", null);

  /** Expects the object as it was listed, or none where it is null. */
  static Expected of(@Nullable S3Object listed) {
    return listed == null ? NOTHING : tagged(listed.eTag());
  }

  static Expected tagged(String eTag) {
    return new Expected(eTag, null, null);
  }
}
