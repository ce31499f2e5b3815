package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensorReading;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** Senses the free space under the scratch folder, and how much of the rest the pods take. */
public final class DiskSensor extends HostSensor {
  private final Path scratchDir;
  private final PodActivityFilter pods;
  private @Nullable FileStore store;

  public DiskSensor(Path scratchDir, PodActivityFilter pods) {
    super("disk", 30_000, 10_000, 2000);
    this.scratchDir = scratchDir;
    this.pods = pods;
  }

  @Override
  public boolean sensesPresence() {
    return false;
  }

  @Override
  public SensorReading.Disk read() throws IOException {
    if (store == null) {
      store = Files.getFileStore(scratchDir);
    }
    // A file written or deleted during the count must not look like space that the owner took.
    long freeBefore = store.getUsableSpace();
    var sizes = new Sizes();
    for (Path folder : pods.scratchFolders()) {
      Files.walkFileTree(folder, sizes);
    }
    long free = Math.max(freeBefore, store.getUsableSpace());
    long total = store.getTotalSpace();
    return new SensorReading.Disk(total, free, Math.min(sizes.bytes, total - free));
  }

  /** Adds up files while a solver creates and deletes them. */
  private static final class Sizes extends SimpleFileVisitor<Path> {
    private long bytes;

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      bytes += attributes.size();
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException gone) {
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException gone) {
      return FileVisitResult.CONTINUE;
    }
  }
}
