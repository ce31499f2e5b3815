package io.nightgrid.agent.runtime;

import io.nightgrid.order.SignedOrder;

/** A pod that has been admitted. */
public record Launch(String podUid, SignedOrder order, long user, long group) {}
