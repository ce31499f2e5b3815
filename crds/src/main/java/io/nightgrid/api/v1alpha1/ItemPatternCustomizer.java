package io.nightgrid.api.v1alpha1;

import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Objects;

/** Puts a pattern on the items of a list of strings. Its input is {@code field=pattern}. */
public final class ItemPatternCustomizer implements SchemaCustomizer.Customizer {
  @Override
  public JSONSchemaProps apply(
      JSONSchemaProps owner, String input, KubernetesSerialization serialization) {
    String[] fieldAndPattern = input.split("=", 2);
    JSONSchemaProps list = Objects.requireNonNull(owner.getProperties().get(fieldAndPattern[0]));
    list.getItems().getSchema().setPattern(fieldAndPattern[1]);
    return owner;
  }
}
