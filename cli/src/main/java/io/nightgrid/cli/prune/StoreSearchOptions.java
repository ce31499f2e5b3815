package io.nightgrid.cli.prune;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where {@code prune} looks for stores. */
final class StoreSearchOptions {
  @Option(
      names = "--folder",
      paramLabel = "DIR",
      description =
          "Search this folder and all below it, or look in this s3:// folder. The default is the"
              + " current folder and those of the namespace's jobs.")
  List<String> folders = new ArrayList<>();

  @Option(
      names = "--s3-secret",
      paramLabel = "NAME",
      description = "The Secret that holds the key for an s3:// folder.")
  @Nullable String secret;

  @Option(names = "--s3-endpoint", paramLabel = "URL", description = "The server, if not Amazon's.")
  @Nullable String endpoint;

  @Option(names = "--s3-region", paramLabel = "NAME", description = "The default is us-east-1.")
  String region = "us-east-1";
}
