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

/** The hours in which desktops may be lent. */
@Group(ApiNames.GROUP)
@Version(ApiNames.V1ALPHA1)
@Categories(ApiNames.CATEGORY)
@ShortNames("tw")
@JsonClassDescription("The hours in which desktops may be lent.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@AdditionalPrinterColumn(name = "Zone", jsonPath = ".spec.timeZone")
@AdditionalPrinterColumn(name = "Open", jsonPath = ".status.conditions[?(@.type==\"Open\")].status")
@AdditionalPrinterColumn(name = "Opens", jsonPath = ".status.nextOpening")
@AdditionalPrinterColumn(name = "Closes", jsonPath = ".status.nextClosing")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class TimeWindow extends CustomResource<TimeWindowSpec, TimeWindowStatus> {}
