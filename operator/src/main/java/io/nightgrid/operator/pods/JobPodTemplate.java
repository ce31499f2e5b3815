package io.nightgrid.operator.pods;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.OrderSecretVariables;
import io.nightgrid.protocol.order.OrderSizeLimit;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.scheduler.model.site.HostResources;
import java.security.PrivateKey;
import java.security.interfaces.EdECPrivateKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;

/** What all pods of jobs have in common. It is valid at the restricted Pod Security level. */
final class JobPodTemplate {

  private JobPodTemplate() {}

  static Optional<String> tooLarge(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getEnv().stream())
        .filter(variable -> variable.getName().equals(PodContract.ORDER_VARIABLE))
        .map(variable -> variable.getValue().length())
        .filter(length -> length > OrderSizeLimit.MAX_SIGNED_LENGTH)
        .findFirst()
        .map(
            length ->
                ("Its run order has %d bytes, and may have %d. Shorten the arguments and variables"
                        + " of the job or its Solver.")
                    .formatted(length, OrderSizeLimit.MAX_SIGNED_LENGTH));
  }

  /** Returns a pod that has neither a host nor a container yet. */
  static PodBuilder pod(DynaJob job, RunOrder order, String toleratedTaint) {
    return new PodBuilder()
        .withMetadata(metadata(job, order))
        .withNewSpec()
        .withRestartPolicy("Never")
        .withAutomountServiceAccountToken(false)
        .withEnableServiceLinks(false)
        .withTerminationGracePeriodSeconds(order.checkpoint().slotLength().toSeconds())
        .withSecurityContext(security(order.job()))
        .withTolerations(
            tolerate(toleratedTaint, "NoSchedule"),
            // The Lease shows a lost host sooner, and a gang must outlive a control plane outage.
            tolerate("node.kubernetes.io/unreachable", "NoExecute"),
            tolerate("node.kubernetes.io/not-ready", "NoExecute"))
        .endSpec();
  }

  /** Returns a container with no privileges that requests the pod's share of its host. */
  static ContainerBuilder container(DynaJob job, RunOrder order) {
    return new ContainerBuilder()
        .withNewResources()
        .withRequests(
            requests(
                SpecMapper.resourceRequest(job.getSpec()).resourcesFor(order.member().ranks())))
        .endResources()
        .withNewSecurityContext()
        .withAllowPrivilegeEscalation(false)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .endSecurityContext();
  }

  /** Returns the launcher's container, with its order and secrets and without an image. */
  static ContainerBuilder launcher(DynaJob job, RunOrder order, PrivateKey key) {
    return container(job, order)
        .withName(PodContract.CONTAINER)
        .addNewEnv()
        .withName(PodContract.ORDER_VARIABLE)
        .withValue(SignedRunOrder.signWith(order, payload -> signature(payload, key)).text())
        .endEnv()
        .addAllToEnv(secrets(order));
  }

  /**
   * Bouncy Castle's signatures equal the JDK's and take far less time, which matters when a window
   * opens for 1,500 pods.
   */
  private static byte[] signature(byte[] payload, PrivateKey key) {
    var signer = new Ed25519Signer();
    signer.init(
        true, new Ed25519PrivateKeyParameters(((EdECPrivateKey) key).getBytes().orElseThrow()));
    signer.update(payload, 0, payload.length);
    return signer.generateSignature();
  }

  private static ObjectMeta metadata(DynaJob job, RunOrder order) {
    return new ObjectMetaBuilder()
        .withNamespace(order.target().namespace())
        .withName(order.target().pod())
        .addToLabels(PodContract.JOB_UID, order.job().uid())
        .addToLabels(PodContract.ATTEMPT, Integer.toString(order.job().attempt()))
        .addToLabels(PodContract.HOST_INDEX, Integer.toString(order.target().hostIndex()))
        .addToOwnerReferences(ownedBy(job))
        .build();
  }

  static OwnerReference ownedBy(DynaJob job) {
    return new OwnerReferenceBuilder()
        .withApiVersion(job.getApiVersion())
        .withKind(job.getKind())
        .withName(job.getMetadata().getName())
        .withUid(job.getMetadata().getUid())
        .withController(true)
        .withBlockOwnerDeletion(true)
        .build();
  }

  private static Map<String, Quantity> requests(HostResources resources) {
    var requests = new TreeMap<String, Quantity>();
    requests.put("cpu", new Quantity(Integer.toString(resources.cores())));
    requests.put("memory", new Quantity(Long.toString(resources.memoryBytes())));
    requests.put("ephemeral-storage", new Quantity(Long.toString(resources.scratchBytes())));
    requests.values().removeIf(amount -> amount.getAmount().equals("0"));
    return requests;
  }

  /**
   * A node may read a Secret only while a pod bound to it refers to it. Each is optional, so that
   * it is the launcher that says what is missing, under a kubelet as under an agent.
   */
  private static List<EnvVar> secrets(RunOrder order) {
    return OrderSecretVariables.of(order).entrySet().stream()
        .map(
            source ->
                new EnvVarBuilder()
                    .withName(source.getKey())
                    .withNewValueFrom()
                    .withNewSecretKeyRef(source.getValue().key(), source.getValue().name(), true)
                    .endValueFrom()
                    .build())
        .toList();
  }

  private static PodSecurityContext security(JobOrder job) {
    return new PodSecurityContextBuilder()
        .withRunAsNonRoot(true)
        .withRunAsUser(job.user())
        .withRunAsGroup(job.group())
        .withSupplementalGroups(job.supplementalGroups())
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .build();
  }

  private static Toleration tolerate(String taint, String effect) {
    return new TolerationBuilder().withKey(taint).withOperator("Exists").withEffect(effect).build();
  }
}
