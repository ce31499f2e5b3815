package io.nightgrid.scheduler.model.site;

import java.util.Map;

/**
 * Tells an administrator's cordon from the operator's. The operator marks a Node in the write that
 * uncordons it, and unmarks it in the write that cordons it. So a cordon on a marked Node is
 * somebody else's.
 */
public final class CordonMarker {
  /** The label's prefix keeps nodes from setting or removing it. */
  public static final String LABEL = "node-restriction.kubernetes.io/nightgrid-opened";

  private CordonMarker() {}

  public static boolean byAdministrator(boolean cordoned, Map<String, String> labels) {
    return cordoned && labels.containsKey(LABEL);
  }
}
