package io.nightgrid.operator.controller.enrollment;

import io.nightgrid.protocol.enrollment.EnrollmentScope;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;

/**
 * What the cluster knows that bears on one request.
 *
 * @param holder who has the name now
 * @param addresses those in the status of the Node of that name
 * @param foreignAddresses those of every Node that is no desktop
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
