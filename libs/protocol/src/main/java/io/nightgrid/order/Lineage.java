package io.nightgrid.order;

import io.nightgrid.wire.FormatException;
import io.nightgrid.wire.Json;
import java.util.List;

/** How each order key led to the next, oldest first. It holds no secret, and proves itself. */
public record Lineage(int version, List<Succession> successions) {
  public static final int VERSION = 1;

  /** The annotation in which the operator hands it to an agent's Node. */
  public static final String ANNOTATION = "nightgrid.io/order-keys";

  public Lineage {
    successions = List.copyOf(successions);
  }

  public Lineage(List<Succession> successions) {
    this(VERSION, successions);
  }

  public static Lineage parse(String json) throws FormatException {
    return Json.read(json, Lineage.class, VERSION);
  }
}
