package io.nightgrid.agent.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class LocalAddressTest {
  @Test
  void addressIsTheHostsOwnEndOfTheRouteEvenWithTheServerDown() throws IOException {
    assertThat(ClusterConnector.addressToward(URI.create("https://127.0.0.9:6443")))
        .isEqualTo("127.0.0.1");
  }
}
