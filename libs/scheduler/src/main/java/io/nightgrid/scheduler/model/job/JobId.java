package io.nightgrid.scheduler.model.job;

/** Identifies a job. A name can be used again, but a UID can't. */
public record JobId(String namespace, String name, String uid) {}
