package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.nightgrid.api.names.ApiNames;

/** A priority and limits that jobs share. A site without any has one unlimited queue. */
@Group(ApiNames.GROUP)
@Version(ApiNames.V1ALPHA1)
@Categories(ApiNames.CATEGORY)
@JsonClassDescription(
    "A priority and limits that jobs share. A site without any has one unlimited queue.")
@ValidationRule(value = "has(self.spec)", message = "spec is required; spec: {} sets no limits")
@AdditionalPrinterColumn(
    name = "Priority",
    jsonPath = ".spec.priority",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "CPU Time", jsonPath = ".spec.maxCpuTime")
@AdditionalPrinterColumn(name = "Run Time", jsonPath = ".spec.maxRunTime")
@AdditionalPrinterColumn(
    name = "Max Jobs",
    jsonPath = ".spec.maxRunningJobs",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Closes", jsonPath = ".spec.closesAt")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class JobQueue extends CustomResource<JobQueueSpec, Void> {}
