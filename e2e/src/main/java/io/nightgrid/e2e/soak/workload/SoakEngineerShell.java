package io.nightgrid.e2e.soak.workload;

import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import java.nio.file.Path;

/** Runs shell text as the engineer who owns the jobs, with a umask that keeps strangers out. */
final class SoakEngineerShell {
  private static final String SOLVER =
      """
      apiVersion: nightgrid.io/v1alpha1
      kind: Solver
      metadata: {name: stand-in}
      spec:
        dialect: LsDyna
        executable: %1$s/mppdyna
        mpi: {flavor: OpenMpi}
        lsDyna: {firstCheckpointAfter: 0s, settleTime: 1s, licenseRelease: ""}
        env:
          - {name: STANDIN_CYCLE_MS, value: "20"}
          - {name: STANDIN_SLOW_MS, value: "200"}
          - {name: STANDIN_BALLAST, value: %1$s/ballast}
      """;

  private static final String INSTALL =
      """
      cp "$1/bin/kubectl-nightgrid" .
      mpicc -o mppdyna "$1/mpi-launcher/src/test/c/standin.c"
      head --bytes=1M /dev/urandom >ballast
      kubectl config view --raw --flatten >kubeconfig
      kubectl --kubeconfig=kubeconfig config set-context --current --namespace="$2"
      """;

  private static final String PROFILE =
      """
      umask 027
      export PATH=%1$s:$PATH HOME=%1$s KUBECONFIG=%1$s/kubeconfig
      export OMPI_MCA_rmaps_base_oversubscribe=1
      submit() { kubectl nightgrid submit --name "$NAME" --checkpoint-every 3s "$@"; }
      """;

  private final SoakCluster cluster;
  private final Path home;

  /** Installs the plugin and the stand-in for LS-DYNA in the engineer's home. */
  SoakEngineerShell(SoakCluster cluster) {
    this.cluster = cluster;
    home = cluster.sandbox().publicFolder("engineer");
    String checkout = CheckoutPaths.file("").toString();
    var install =
        cluster.kubectl().command("sh", "-ec", INSTALL, "sh", checkout, ExampleSite.NAMESPACE);
    ForegroundProcess.run(install.directory(home.toFile()), "").orFail();
    LocalJobUser.current().own(home);
    cluster.kubectl().apply(YamlDocument.parse(SOLVER.formatted(home)));
  }

  ForegroundProcess.Result run(Path folder, String text) {
    return cluster.batch().shell(folder, PROFILE.formatted(home) + text);
  }
}
