package io.nightgrid.grid.blah;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.grid.GatewayFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class X509ProxyManagerTest {
  private static final BlahJobId JOB = new BlahJobId("grid", "a");
  private static final int USER = BlahpdAccount.current(Map.of()).user();

  @TempDir Path home;
  @TempDir Path iwd;

  @Test
  void usersOwnProxyIsUsedWhereItIsAndOutlivesTheJob() throws IOException {
    Path original = GatewayFixtures.write(home.resolve("x509up"), "first").toRealPath();
    var proxies = new X509ProxyManager(home);

    assertThat(proxies.provide(JOB, original, iwd, USER, false)).isEqualTo(original);
    assertThat(home.resolve(".blah_jobproxy_dir/grid.a.proxy.norenew")).hasContent("first");
    proxies.remove(JOB, Assertions::fail);

    assertThat(original).exists();
    assertThat(iwd).isEmptyDirectory();
  }

  @Test
  void copyIsPrivateFollowsTheOriginalAndGoesWithTheJob() throws IOException {
    Path original = GatewayFixtures.write(home.resolve("x509up"), "first");
    var proxies = new X509ProxyManager(home);
    Path copy = proxies.provide(JOB, original, iwd, USER, true);

    GatewayFixtures.write(original, "second");
    proxies.renew(JOB, Assertions::fail);

    assertThat(copy).hasParent(iwd).hasContent("second");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)))
        .isEqualTo("rw-------");
    proxies.remove(JOB, Assertions::fail);
    assertThat(iwd).isEmptyDirectory();
  }
}
