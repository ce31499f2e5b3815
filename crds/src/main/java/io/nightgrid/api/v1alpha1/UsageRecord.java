package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.nightgrid.api.names.ApiNames;

/** A part of the usage ledger. It is in no category, since there are hundreds. */
@Group(ApiNames.GROUP)
@Version(ApiNames.V1ALPHA1)
@JsonClassDescription(
    "A part of the usage ledger. The operator writes it, and kubectl nightgrid report reads it.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class UsageRecord extends CustomResource<UsageRecordSpec, Void> {}
