package io.nightgrid.agent.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class AddressesTest {
  @Test
  void addressIsTheHostsOwnEndOfTheRouteEvenWithTheServerDown() throws IOException {
    assertThat(Addresses.toward(URI.create("https://127.0.0.9:6443"))).isEqualTo("127.0.0.1");
  }
}
