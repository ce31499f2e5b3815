package io.nightgrid.operator.controller.enrollment;

import io.nightgrid.protocol.enrollment.EnrollmentScope;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;

/**
 * The cluster's facts that decide one certificate request.
 *
 * @param holder the kind of Node that has the requested name
 * @param addresses the addresses in the status of the Node of that name
 * @param foreignAddresses the addresses of every Node that is no desktop
 */
record CsrApprovalContext(
    List<EnrollmentScope> enrollments,
    Holder holder,
    Set<InetAddress> addresses,
    Set<InetAddress> foreignAddresses) {

  /** The kinds of Node that can have a name. */
  enum Holder {
    NOBODY,
    SILENT_DESKTOP,
    LIVE_DESKTOP,
    OTHER_NODE
  }
}
