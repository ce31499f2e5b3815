package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.nightgrid.api.names.ApiNames;

/** A set of desktops, and the terms on which they are lent. */
@Group(ApiNames.GROUP)
@Version(ApiNames.V1ALPHA1)
@Categories(ApiNames.CATEGORY)
@ShortNames("dp")
@JsonClassDescription("A set of desktops, and the terms on which they are lent.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@AdditionalPrinterColumn(name = "Window", jsonPath = ".spec.timeWindowName")
@AdditionalPrinterColumn(
    name = "State",
    jsonPath = ".status.conditions[?(@.type==\"Lending\")].reason")
@AdditionalPrinterColumn(
    name = "Desktops",
    jsonPath = ".status.desktops",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Idle",
    jsonPath = ".status.idle",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Open",
    jsonPath = ".status.open",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Busy",
    jsonPath = ".status.busy",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class DesktopPool extends CustomResource<DesktopPoolSpec, DesktopPoolStatus> {}
