package io.nightgrid.e2e.packages;

import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * This machine's own files under an overlay, with a network of its own. A package manager runs its
 * scripts there as it would on a desktop, and every change is gone afterwards. The packages are in
 * {@code /mnt}.
 */
final class DisposableSystem implements AutoCloseable {
  private static final String PATH = "/usr/sbin:/usr/bin:/sbin:/bin";
  private static final String HOLD_MOUNTS =
      """
      mount -t tmpfs none "$1" && cd "$1" && mkdir changes work root
      mount -t overlay -o lowerdir=/,upperdir=changes,workdir=work none root
      mount -t proc none root/proc
      mount --bind /dev root/dev
      mount --bind -o ro "$2" root/mnt
      echo ready
      exec cat
      """;

  private final Path folder;
  private final Process holder;

  DisposableSystem(Path folder) throws IOException {
    this.folder = folder;
    String dist = CheckoutPaths.file("dist").toString();
    holder =
        new ProcessBuilder(
                "unshare", "--mount", "--net", "sh", "-ec", HOLD_MOUNTS, "sh", "" + folder, dist)
            .redirectErrorStream(true)
            .start();
    String answer = holder.inputReader().readLine();
    if (!"ready".equals(answer)) {
      close();
      throw new IOException("No overlay could be mounted: " + answer);
    }
  }

  /** Runs shell commands as that system's root, and returns what they print. None may fail. */
  String run(String script) {
    return enter("chroot", folder.resolve("root").toString(), "sh", "-ec", script);
  }

  /** Returns the files, links and folders that were made or changed, and are still there. */
  List<String> changes() {
    return enter("find", folder.resolve("changes").toString(), "-printf", "/%P\\n")
        .lines()
        .toList();
  }

  @Override
  public void close() {
    holder.destroy();
    holder.onExit().join();
  }

  private String enter(String... command) {
    var builder = new ProcessBuilder("nsenter", "--target=" + holder.pid(), "--mount", "--net");
    builder.command().addAll(List.of(command));
    builder.environment().clear();
    builder.environment().put("PATH", PATH);
    return ForegroundProcess.run(builder, "").orFail();
  }
}
