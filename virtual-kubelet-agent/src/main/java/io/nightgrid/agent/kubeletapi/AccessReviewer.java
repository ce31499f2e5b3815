package io.nightgrid.agent.kubeletapi;

import io.nightgrid.agent.pki.KubernetesUser;
import java.io.IOException;
import java.util.Optional;

/** The cluster, as the judge of who may ask this node for what. */
public interface AccessReviewer {
  /** Returns whom a bearer token stands for, if anybody. */
  Optional<KubernetesUser> authenticate(String token) throws IOException;

  boolean allows(Access access) throws IOException;

  /** A request, in RBAC's terms: a verb on a subresource of this Node. */
  record Access(KubernetesUser client, String verb, String subresource) {}
}
