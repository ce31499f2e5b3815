package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.nightgrid.api.names.ApiNames;

/** A program that jobs run, and how to start and checkpoint it. */
@Group(ApiNames.GROUP)
@Version(ApiNames.V1ALPHA1)
@Categories(ApiNames.CATEGORY)
@JsonClassDescription("A program that jobs run, and how to start and checkpoint it.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@AdditionalPrinterColumn(name = "Dialect", jsonPath = ".spec.dialect")
@AdditionalPrinterColumn(name = "Executable", jsonPath = ".spec.executable")
@AdditionalPrinterColumn(
    name = "Default",
    jsonPath = ".spec.default",
    type = AdditionalPrinterColumn.Type.BOOLEAN)
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class Solver extends CustomResource<SolverSpec, SolverStatus> {}
