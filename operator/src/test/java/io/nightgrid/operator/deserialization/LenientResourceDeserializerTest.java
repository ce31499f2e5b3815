package io.nightgrid.operator.deserialization;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.nightgrid.api.v1alpha1.DesktopPool;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LenientResourceDeserializerTest {
  private static final String GOOD =
      """
      "spec": {"timeWindowName": "nights", "rankBy": [], "criteria": {"minFreeDisk": "1Gi",
        "forbiddenProcesses": [], "minIdle": "1m", "maxOwnerCpu": "1", "reserveMemory": "1Gi"}}
      """;

  private final ObjectMapper mapper = new ObjectMapper();
  private final KubernetesSerialization serialization = new KubernetesSerialization(mapper, false);

  @BeforeEach
  void customize() {
    new LenientResourceDeserializer().customize(mapper);
    serialization.registerKubernetesResource(DesktopPool.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"spec\": {\"rankBy\": [\"OfANewerRelease\"], \"paused\": true}",
        "\"spec\": {\"size\": {\"max\": 99999999999}}",
        "\"spec\": []",
        "\"spec\": {\"criteria\": {\"minIdle\": \"a while\"}}",
        GOOD + ", \"status\": {\"desktops\": \"many\"}"
      })
  void resourceThatDoesNotFitItsTypeCostsOnlyItself(String body) throws IOException {
    DefaultKubernetesResourceList<DesktopPool> list =
        mapper.readValue(
            "{\"items\": [%s, %s]}".formatted(pool("odd", body), pool("good", GOOD)),
            mapper
                .getTypeFactory()
                .constructParametricType(DefaultKubernetesResourceList.class, DesktopPool.class));
    WatchEvent event =
        serialization.unmarshal(
            "{\"type\": \"ADDED\", \"object\": %s}".formatted(pool("odd", body)), WatchEvent.class);

    assertThat(list.getItems())
        .map(LenientResourceDeserializer::isUnreadable)
        .containsExactly(true, false);
    assertThat(list.getItems().get(0).getMetadata().getName()).isEqualTo("odd");
    assertThat(list.getItems().get(1).getSpec().timeWindowName()).isEqualTo("nights");
    assertThat(LenientResourceDeserializer.isUnreadable((HasMetadata) event.getObject())).isTrue();
  }

  private static String pool(String name, String body) {
    return """
    {"apiVersion": "nightgrid.io/v1alpha1", "kind": "DesktopPool", %s, "metadata": {"name": "%s"}}
    """
        .formatted(body, name);
  }
}
