package io.nightgrid.storage.s3client;

import io.nightgrid.storage.job.JobSetupException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A job's folder in an object store.
 *
 * @param prefix empty, or ending in a slash
 */
public record S3Url(String bucket, String prefix) {
  private static final Pattern FORM = Pattern.compile("(?i:s3)://([\\w.-]+)(?:/+(.*?))?/*");

  /** As with the AWS command line, the path is taken as typed: a percent sign is no escape. */
  public static S3Url parse(String url) throws JobSetupException {
    Matcher parts = FORM.matcher(url);
    if (!parts.matches()) {
      throw new JobSetupException(
          "%s is not of the form s3://bucket/folder. Correct spec.storage.s3.url.".formatted(url));
    }
    String folder = parts.group(2);
    return new S3Url(parts.group(1), folder == null || folder.isEmpty() ? "" : folder + "/");
  }
}
