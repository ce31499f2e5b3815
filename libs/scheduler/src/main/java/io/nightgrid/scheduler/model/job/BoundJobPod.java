package io.nightgrid.scheduler.model.job;

import io.nightgrid.scheduler.model.site.HostResources;

/** A job's pod that is bound to a host and has not ended. Its job may be gone. */
public record BoundJobPod(String jobUid, int attempt, String host, HostResources resources) {}
