package io.nightgrid.cli.submit.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a job whose folder is in an object store. */
public final class S3UploadOptions {
  @Option(
      names = "--s3",
      paramLabel = "URL",
      description = "Such as s3://crash/front. The job's folder is uploaded there first.")
  public @Nullable String url;

  @Option(
      names = "--s3-secret",
      paramLabel = "NAME",
      description = "The Secret in the job's namespace that holds the store's key.")
  public @Nullable String secret;

  @Option(names = "--s3-endpoint", paramLabel = "URL", description = "The server, if not Amazon's.")
  public @Nullable String endpoint;

  @Option(names = "--s3-region", paramLabel = "NAME", description = "The default is us-east-1.")
  public @Nullable String region;

  @Option(names = "--overwrite", description = "Replace objects there that someone else wrote.")
  public boolean overwrite;
}
