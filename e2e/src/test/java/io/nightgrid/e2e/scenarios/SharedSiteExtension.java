package io.nightgrid.e2e.scenarios;

import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.KindControlPlane;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalControlPlane;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.protocol.metadata.PodContract;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Hands each scenario the same local cluster, as a {@link ExampleSite} at dawn: no jobs, no owners,
 * the window closed and every process running. The cluster goes when the JVM exits.
 */
final class SharedSiteExtension implements ParameterResolver, BeforeEachCallback {
  /** JUnit's own store won't do: with several JVMs, Failsafe gives each class a new one. */
  private static ExampleSite shared;

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == ExampleSite.class;
  }

  @Override
  public ExampleSite resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return site();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    ExampleSite site = site();
    LocalCluster cluster = site.cluster();
    cluster.operator().start();
    cluster.restartDeadAgents();
    cluster.kubectl().run("delete", "dynajobs", "--all");
    site.keepWindowClosed();
    Poller.until(
        "no pod is left",
        () ->
            cluster
                .client()
                .pods()
                .inAnyNamespace()
                .withLabel(PodContract.JOB_UID)
                .list()
                .getItems()
                .isEmpty());
    Poller.until(
        "every host is clean", () -> cluster.hosts().stream().allMatch(AgentHost::isClean));
    Poller.until("the desktops are cordoned", () -> cluster.openDesktops().isEmpty());
    site.awaitIdleDesktops();
  }

  private static synchronized ExampleSite site() {
    if (shared == null) {
      shared =
          ProcessSandbox.createAndStart(
              "scenarios" + System.getProperty("nightgrid.fork", ""), SharedSiteExtension::start);
    }
    return shared;
  }

  private static ExampleSite start(ProcessSandbox sandbox) {
    String kind = System.getenv("NIGHTGRID_KIND_KUBECONFIG");
    LocalControlPlane controlPlane =
        kind == null
            ? new BareControlPlane(sandbox)
            : KindControlPlane.connect(sandbox, Path.of(kind));
    return new ExampleSite(new LocalCluster(sandbox, controlPlane, AgentHostSpec.SITE));
  }
}
