package io.nightgrid.order;

/** A Solver's {@code lsDyna} settings, field for field, with the defaults filled in. */
public record LsDynaOrder(String switchFile) {}
