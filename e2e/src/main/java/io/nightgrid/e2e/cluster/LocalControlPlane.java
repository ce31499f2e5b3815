package io.nightgrid.e2e.cluster;

import java.nio.file.Path;

/** The Kubernetes control plane under a local Nightgrid: bare binaries, or Kind. */
public interface LocalControlPlane {
  LocalKubectl admin();

  /** Returns where this cluster's kubeconfigs are written. */
  KubeconfigWriter kubeconfigs();

  /** Returns a kubeconfig with a new certificate for the subject, such as "O=group,CN=user". */
  Path kubeconfigFor(String name, String subject);

  /** Installs all of Nightgrid but the operator's own pods. */
  default void install() {
    new HelmRunner(admin()).installWithoutPods();
  }

  /** Returns a kubeconfig with no rights but those of the ServiceAccount. */
  default Path kubeconfigForServiceAccount(String namespace, String name) {
    String token =
        admin().run("create", "token", name, "--namespace", namespace, "--duration=8760h");
    return kubeconfigs().write(name, token);
  }
}
