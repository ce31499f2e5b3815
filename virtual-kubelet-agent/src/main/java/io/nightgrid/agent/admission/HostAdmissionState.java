package io.nightgrid.agent.admission;

import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.protocol.order.RunOrder;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/**
 * The state of the host at the moment when a pod is considered for admission.
 *
 * @param runningOrders the orders of the pods that aren't cleaned up yet
 * @param startedOrders the orders that have been started, running or not
 */
public record HostAdmissionState(
    Instant now,
    HostAvailability availability,
    boolean windowOpen,
    List<RunOrder> runningOrders,
    Collection<RunOrder> startedOrders,
    MemoryBudget memory) {}
