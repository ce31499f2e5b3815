package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.concurrent.WakeableLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets an upgrade wait for an empty host. While the file {@code drain} exists, no pod is taken, and
 * {@code drained} appears once the last one has gone. A start of the agent removes both.
 */
public final class UpgradeDrainWatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(UpgradeDrainWatcher.class);

  private final Path request;
  private final Path answer;
  private final PodSupervisor supervisor;
  private final WakeableLoop loop = new WakeableLoop("drain");
  private boolean draining;

  public UpgradeDrainWatcher(Path stateDir, PodSupervisor supervisor) throws IOException {
    this.request = stateDir.resolve("drain");
    this.answer = stateDir.resolve("drained");
    this.supervisor = supervisor;
    Files.deleteIfExists(request);
    Files.deleteIfExists(answer);
  }

  public void start() {
    loop.start(this::poll);
  }

  @Override
  public void close() {
    loop.close();
  }

  private Duration poll() {
    try {
      if (request.toFile().exists() != draining) {
        Files.deleteIfExists(answer);
        draining = !draining;
        supervisor.setDraining(draining);
      } else if (draining && supervisor.isDrained() && Files.notExists(answer)) {
        Files.createFile(answer);
      }
    } catch (IOException e) {
      LOG.warn("{} can't be written: {}", answer, e.toString());
    }
    return Duration.ofMillis(draining ? 250 : 2000);
  }
}
