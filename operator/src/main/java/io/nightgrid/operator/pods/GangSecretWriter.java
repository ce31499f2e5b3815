package io.nightgrid.operator.pods;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.OrderSecretVariables;
import io.nightgrid.protocol.signing.GangCredential;
import io.nightgrid.scheduler.model.job.JobId;
import org.jboss.logging.Logger;

/**
 * Keeps the private key of each attempt in a Secret beside its job, since a pod's spec is open to
 * all who may view the namespace. The operator never reads one back, and has no right to.
 */
record GangSecretWriter(KubernetesClient client) {
  private static final Logger LOG = Logger.getLogger(GangSecretWriter.class);

  /** The chart's policy lets the operator create and delete no other type in a job's namespace. */
  private static final String TYPE = "nightgrid.io/gang-key";

  /** Idempotent. A wrong key under the name is useless, as the order has the certificate. */
  void create(DynaJob job, int attempt, GangCredential credential) {
    JobOrder.SecretKeyRef place = OrderSecretVariables.gangKey(job.getMetadata().getUid(), attempt);
    Secret secret =
        new SecretBuilder()
            .withNewMetadata()
            .withNamespace(job.getMetadata().getNamespace())
            .withName(place.name())
            .withOwnerReferences(JobPodTemplate.ownedBy(job))
            .endMetadata()
            .withType(TYPE)
            .withImmutable(true)
            .addToStringData(place.key(), credential.privateKey())
            .build();
    try {
      client.resource(secret).create();
    } catch (KubernetesClientException e) {
      if (e.getStatus() == null || !"AlreadyExists".equals(e.getStatus().getReason())) {
        throw e;
      }
    }
  }

  /** Deletes the key of an attempt that has ended. A key that is missed is deleted with its job. */
  void delete(JobId job, int attempt) {
    String name = OrderSecretVariables.gangKey(job.uid(), attempt).name();
    try {
      client.secrets().inNamespace(job.namespace()).withName(name).delete();
    } catch (KubernetesClientException e) {
      LOG.warnf("Secret %s/%s stays until its job goes: %s", job.namespace(), name, e.getMessage());
    }
  }
}
