package io.nightgrid.agent.kubeletapi;

import io.nightgrid.agent.pki.KubernetesUser;
import java.io.IOException;
import java.util.Optional;

/** Asks the cluster who a caller of the kubelet API is, and what the caller may do. */
public interface AccessReviewer {
  /** Returns whom a bearer token stands for, if anybody. */
  Optional<KubernetesUser> authenticate(String token) throws IOException;

  boolean allows(Access access) throws IOException;

  /** A request, in RBAC's terms: a verb on a subresource of this Node. */
  record Access(KubernetesUser client, String verb, String subresource) {}
}
