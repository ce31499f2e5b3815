package io.nightgrid.e2e.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.util.Base64;
import java.util.Map;

/** What must hold for every operator's log. */
final class OperatorLogAssertions {
  /** A value for a job's environment, which is the user's own business. */
  static final String PASSWORD = "hunter2-of-the-licence-server";

  /** The start of JSON in Base64, as in a ServiceAccount's token. */
  private static final String TOKEN = "eyJ";

  private OperatorLogAssertions() {}

  static void assertStructuredAndDiscreet(LocalCluster cluster, String log) {
    Map<String, String> secret =
        cluster
            .client()
            .secrets()
            .inNamespace(LocalOperator.NAMESPACE)
            .withName(OrderSigningKeys.RESOURCE)
            .require()
            .getData();
    String stored = secret.getOrDefault(OrderSigningKeys.PRIVATE_ENTRY, "");
    String key = new String(Base64.getDecoder().decode(stored), UTF_8);
    assertThat(log).doesNotContain(PASSWORD, TOKEN, stored, key, "PRIVATE KEY");
    var json = new ObjectMapper();
    // The JVM itself tells of options that it finds in the environment.
    assertThat(log.lines().filter(line -> !line.contains("Picked up ")))
        .isNotEmpty()
        .allSatisfy(
            line ->
                assertThat(json.readTree(line).fieldNames())
                    .toIterable()
                    .contains("timestamp", "level", "loggerName", "message"));
  }
}
