package io.nightgrid.agent.endpoint;

import io.nightgrid.agent.identity.Client;
import java.io.IOException;
import java.util.Optional;

/** The cluster, as the judge of who may ask this node for what. */
public interface Reviewer {
  /** Returns whom a bearer token stands for, if anybody. */
  Optional<Client> identify(String token) throws IOException;

  boolean allows(Access access) throws IOException;

  /** A request, in RBAC's terms: a verb on a subresource of this Node. */
  record Access(Client client, String verb, String subresource) {}
}
