package io.nightgrid.launcher.retention;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.testing.SeaweedFsServer;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;

/** The contract on a real SeaweedFS. */
class EndedStoresInS3IT extends EndedStoresContract {
  private final String project = "ended stores/" + UUID.randomUUID() + "/";
  private SeaweedFsServer server;

  @BeforeEach
  void startServer() throws Exception {
    server = SeaweedFsServer.get();
  }

  @Override
  JobOrder.Storage folder(String name) {
    return new JobOrder.Storage(null, server.folder(project + name));
  }

  @Override
  void write(String path, String text) throws IOException {
    server.write(project + path, text);
  }
}
