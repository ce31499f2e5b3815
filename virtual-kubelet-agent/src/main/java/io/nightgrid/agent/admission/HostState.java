package io.nightgrid.agent.admission;

import io.nightgrid.agent.availability.Verdict;
import io.nightgrid.protocol.order.RunOrder;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/**
 * The host at the moment when a pod asks to run.
 *
 * @param running the orders of the pods that aren't cleared away yet
 * @param spent the orders that have been started, running or not
 */
public record HostState(
    Instant now,
    Verdict verdict,
    boolean windowOpen,
    List<RunOrder> running,
    Collection<RunOrder> spent,
    MemoryBudget memory) {}
