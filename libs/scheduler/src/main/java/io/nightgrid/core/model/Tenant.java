package io.nightgrid.core.model;

/** A job's pod that is bound to a host and has not ended. Its job may be gone. */
public record Tenant(String jobUid, int attempt, String host, Resources share) {}
