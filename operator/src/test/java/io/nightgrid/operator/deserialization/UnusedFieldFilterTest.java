package io.nightgrid.operator.deserialization;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Node;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class UnusedFieldFilterTest {
  @Test
  void managedFieldsAndImagesAreNotKeptAnywhere() throws IOException {
    var mapper = new ObjectMapper();
    new UnusedFieldFilter().customize(mapper);

    Node node =
        mapper.readValue(
            """
            {"metadata": {"name": "hpc-1", "managedFields": [{"manager": "kubelet"}]},
             "status": {"phase": "Running", "images": [{"sizeBytes": 1}]}}
            """,
            Node.class);

    assertThat(new ObjectMapper().writeValueAsString(node))
        .contains("hpc-1", "Running")
        .doesNotContain("kubelet", "sizeBytes");
  }
}
