package io.nightgrid.operator.cluster;

import io.nightgrid.api.v1alpha1.AttemptTerms;
import io.nightgrid.core.model.Licenses;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.order.GangOrder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Converts an attempt's terms to the form in a job's status, and back. */
public final class StoredTerms {
  private StoredTerms() {}

  public static AttemptTerms write(Placement placement) {
    Terms terms = placement.terms();
    Licenses licenses = terms.licenses();
    GangOrder.PortRange ports = terms.mpiPorts();
    return new AttemptTerms(
        terms.cpuFactor(),
        licenses == null ? null : new AttemptTerms.Licenses(licenses.pool(), licenses.seats()),
        terms.slot() == null ? null : write(terms.slot()),
        placement.departure() == null ? null : Words.of(terms.leaveFor()),
        terms.expectedEnd() == null ? null : terms.expectedEnd().toString(),
        terms.borrowedFrom(),
        ports == null ? null : new AttemptTerms.Ports(ports.first(), ports.last()));
  }

  private static AttemptTerms.Slot write(Slot slot) {
    return new AttemptTerms.Slot(
        slot.lane(),
        slot.restoreAt().toString(),
        slot.at().toString(),
        Words.of(slot.every()),
        Words.of(slot.length()),
        Words.of(slot.asked()),
        slot.crowded());
  }

  static Terms read(@Nullable AttemptTerms stored, @Nullable String queue) {
    if (stored == null) {
      return Terms.NONE;
    }
    AttemptTerms.Licenses licenses = stored.licenses();
    AttemptTerms.Ports ports = stored.mpiPorts();
    return new Terms(
        queue,
        stored.cpuFactor(),
        licenses == null ? null : new Licenses(licenses.pool(), licenses.seats()),
        stored.slot() == null ? null : read(stored.slot()),
        Words.parse(Terms.Leave.class, stored.stopsFor()).orElse(Terms.Leave.WINDOW),
        stored.expectedEnd() == null ? null : Instant.parse(stored.expectedEnd()),
        stored.borrowedFrom(),
        ports == null ? null : new GangOrder.PortRange(ports.first(), ports.last()));
  }

  private static Slot read(AttemptTerms.Slot slot) {
    return new Slot(
        slot.lane(),
        Instant.parse(slot.restoreAt()),
        Instant.parse(slot.at()),
        Specs.duration(slot.every()),
        Specs.duration(slot.length()),
        Specs.duration(slot.asked()),
        slot.crowded());
  }
}
