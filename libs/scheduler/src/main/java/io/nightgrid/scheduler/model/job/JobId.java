package io.nightgrid.scheduler.model.job;

/** Which job is meant. A name can be used again; a UID can't. */
public record JobId(String namespace, String name, String uid) {}
