package io.nightgrid.api;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.JobQueue;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.api.v1alpha1.TimeWindow;
import io.nightgrid.api.v1alpha1.UsageRecord;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Runs Fabric8's CRD generator, and finishes what its annotations can't say. */
final class CrdWriter implements CRDPostProcessor {
  private static final List<Class<? extends HasMetadata>> KINDS =
      List.of(
          TimeWindow.class,
          DesktopPool.class,
          Solver.class,
          JobQueue.class,
          DynaJob.class,
          UsageRecord.class);

  private final Class<? extends HasMetadata> kind;

  private CrdWriter(Class<? extends HasMetadata> kind) {
    this.kind = kind;
  }

  static void writeAll(Path folder) {
    for (Class<? extends HasMetadata> kind : KINDS) {
      new CRDGenerator()
          .customResourceClasses(List.of(kind))
          .withPostProcessor(new CrdWriter(kind))
          .inOutputDir(folder.toFile())
          .generate();
    }
  }

  @Override
  public HasMetadata process(HasMetadata crd, String specVersion) {
    for (var version : ((CustomResourceDefinition) crd).getSpec().getVersions()) {
      putColumnsInDeclaredOrder(version);
      finish("", version.getSchema().getOpenAPIV3Schema());
      JSONSchemaProps status =
          version.getSchema().getOpenAPIV3Schema().getProperties().get("status");
      if (status != null && status.getProperties().containsKey("observedGeneration")) {
        markUnseen(status);
      }
    }
    return crd;
  }

  /** Flux takes a resource with no status at all for a healthy one. */
  private static void markUnseen(JSONSchemaProps status) {
    status.setDefault(JsonNodeFactory.instance.objectNode().put("observedGeneration", -1));
  }

  private void putColumnsInDeclaredOrder(CustomResourceDefinitionVersion version) {
    List<String> declared =
        Arrays.stream(kind.getAnnotationsByType(AdditionalPrinterColumn.class))
            .map(AdditionalPrinterColumn::name)
            .toList();
    version
        .getAdditionalPrinterColumns()
        .sort(Comparator.comparing(column -> declared.indexOf(column.getName())));
  }

  private static void finish(String name, JSONSchemaProps schema) {
    // A rule on a record component is found twice: on the field and on the accessor.
    schema.setXKubernetesValidations(
        schema.getXKubernetesValidations().stream().distinct().toList());
    // The generator passes {} through the Java type, whose zeros would hide the fields' defaults.
    if (schema.getDefault() != null && !schema.getProperties().isEmpty()) {
      schema.setDefault(JsonNodeFactory.instance.objectNode());
    }
    // It reads an empty default as null, which would leave the field out.
    if (schema.getDefault() != null && schema.getDefault().isNull()) {
      schema.setDefault(JsonNodeFactory.instance.textNode(""));
    }
    if (name.equals("conditions")) {
      schema.setXKubernetesListType("map");
      schema.setXKubernetesListMapKeys(List.of("type"));
    }
    schema.getProperties().forEach(CrdWriter::finish);
    if (schema.getItems() != null) {
      finish("", schema.getItems().getSchema());
    }
  }
}
