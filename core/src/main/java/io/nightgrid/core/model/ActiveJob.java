package io.nightgrid.core.model;

/** A job that holds hosts: its attempt is stored, or booked and about to be. */
public record ActiveJob(JobId id, Demand demand, int attempt, Placement placement) {}
