package io.nightgrid.grid.blah;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.common.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * The gateway's part in getting a proxy to its job. The content never enters the API: the job names
 * a file, which its launcher follows.
 *
 * <p>blahpd renews a proxy by replacing the file that it gave to submit, which older releases find
 * through {@code <id>.proxy.norenew}. Where the job can't read that file it gets a copy, which
 * {@code <id>.copy} points to. Paths are taken from these links and never from the DynaJob, which
 * others can edit.
 */
final class X509ProxyManager {
  private static final int MAX_BYTES = 1 << 20;

  private final Path links;

  X509ProxyManager(Path home) {
    this.links = home.resolve(".blah_jobproxy_dir");
  }

  /** Returns the file that the job is to read. It may be called again for the same job. */
  Path provide(BlahJobId job, Path given, Path workDir, int user, boolean mustCopy) {
    try {
      Path original = given.toRealPath();
      Files.createDirectories(links);
      AtomicFiles.symlink(renewalLink(job), original);
      if (!mustCopy && ownerOf(original) == user) {
        return original;
      }
      Path copy = workDir.resolve(".proxy-" + job.name());
      AtomicFiles.symlink(copyLink(job), copy);
      copy(original, copy, user);
      return copy;
    } catch (IOException e) {
      throw new BatchScriptException(
          ("The proxy %s can't be given privately to user %d: %s. Check that it exists, and run"
                  + " the job as the user who owns it.")
              .formatted(given, user, UntrustedText.describe(e)),
          e);
    }
  }

  /** Brings a job's copy up to date, if it has one. */
  void renew(BlahJobId job, Consumer<String> warn) {
    try {
      if (Files.exists(copyLink(job)) && Files.exists(renewalLink(job))) {
        Path original = Files.readSymbolicLink(renewalLink(job));
        Path copy = Files.readSymbolicLink(copyLink(job));
        if (Files.isRegularFile(copy, NOFOLLOW_LINKS) && Files.mismatch(original, copy) >= 0) {
          copy(original, copy, ownerOf(copy));
        }
      }
    } catch (IOException e) {
      warn.accept("The proxy of %s was not renewed: %s.".formatted(job, UntrustedText.describe(e)));
    }
  }

  /** Removes what {@link #provide} made. The original stays. */
  void remove(BlahJobId job, Consumer<String> warn) {
    try {
      if (Files.isSymbolicLink(copyLink(job))) {
        Files.deleteIfExists(Files.readSymbolicLink(copyLink(job)));
      }
      Files.deleteIfExists(copyLink(job));
      Files.deleteIfExists(renewalLink(job));
    } catch (IOException e) {
      warn.accept("The proxy of %s was not removed: %s.".formatted(job, UntrustedText.describe(e)));
    }
  }

  /** The copy is private from its first byte, and a reader finds the old one or the new. */
  private static void copy(Path original, Path copy, int user) throws IOException {
    AtomicFiles.replace(
        copy,
        draft -> {
          try (InputStream in = Files.newInputStream(original, NOFOLLOW_LINKS)) {
            AtomicFiles.createPrivate(draft, in.readNBytes(MAX_BYTES));
          }
          if (ownerOf(draft) != user) {
            Files.setAttribute(draft, "unix:uid", user, NOFOLLOW_LINKS);
          }
        });
  }

  private static int ownerOf(Path file) throws IOException {
    return (Integer) Files.getAttribute(file, "unix:uid", NOFOLLOW_LINKS);
  }

  private Path renewalLink(BlahJobId job) {
    return links.resolve(job + ".proxy.norenew");
  }

  private Path copyLink(BlahJobId job) {
    return links.resolve(job + ".copy");
  }
}
