package io.nightgrid.agent.system;

import io.nightgrid.agent.host.Loop;
import io.nightgrid.agent.supervisor.Supervisor;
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
public final class Drain implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Drain.class);

  private final Path request;
  private final Path answer;
  private final Supervisor supervisor;
  private final Loop loop = new Loop("drain");
  private boolean draining;

  public Drain(Path stateDir, Supervisor supervisor) throws IOException {
    this.request = stateDir.resolve("drain");
    this.answer = stateDir.resolve("drained");
    this.supervisor = supervisor;
    Files.deleteIfExists(request);
    Files.deleteIfExists(answer);
  }

  public void start() {
    loop.start(this::look);
  }

  @Override
  public void close() {
    loop.close();
  }

  private Duration look() {
    try {
      if (request.toFile().exists() != draining) {
        Files.deleteIfExists(answer);
        draining = !draining;
        supervisor.drain(draining);
      } else if (draining && supervisor.isDrained() && Files.notExists(answer)) {
        Files.createFile(answer);
      }
    } catch (IOException e) {
      LOG.warn("{} can't be written: {}", answer, e.toString());
    }
    return Duration.ofMillis(draining ? 250 : 2000);
  }
}
