package io.nightgrid.e2e.desktop;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.e2e.process.ProcessSandbox;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Hands each test the JVM's one {@link GuestSite}, at night, with no jobs and no owners. */
final class GuestSiteExtension implements ParameterResolver, AfterEachCallback {
  private static boolean tried;
  private static GuestSite site;

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == GuestSite.class;
  }

  @Override
  public GuestSite resolveParameter(ParameterContext parameter, ExtensionContext context) {
    assumeTrue(new UnixSystem().getUid() == 0, "The guests' network needs root.");
    if (site == null) {
      if (tried) {
        throw new IllegalStateException("The guests did not start. The first test says why.");
      }
      tried = true;
      site = ProcessSandbox.createAndStart("desktop", GuestSite::new);
    }
    site.reset();
    return site;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (site != null) {
      site.saveJournals();
    }
  }
}
