package io.nightgrid.agent.apiclient;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class LocalAddressDetectorTest {
  @Test
  void addressIsTheHostsOwnEndOfTheRouteEvenWithTheServerDown() throws IOException {
    assertThat(LocalAddressDetector.toward(URI.create("https://127.0.0.9:6443")))
        .isEqualTo("127.0.0.1");
  }
}
