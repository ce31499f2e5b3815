package io.nightgrid.cli.submit.environment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SubmittingProcessTest {
  @Test
  void bytesFunctionsAndTheUsersOwnLocaleAreKept() {
    String own =
        "A=\u00fc\n=\0BASH_FUNC_module%%=() { :; }\0LC_ALL=C.UTF-8\0NIGHTGRID_CALLER_LOCALE=";

    assertThat(variables(own + "LC_ALL=de_DE\0"))
        .isEqualTo(Map.of("A", "\u00fc\n=", "BASH_FUNC_module%%", "() { :; }", "LC_ALL", "de_DE"));
    assertThat(variables(own + "\0")).doesNotContainKey("LC_ALL");
  }

  @Test
  void softLimitsAreKeptButNotThoseThatGuardALoginHost() {
    String table =
        """
        Limit                     Soft Limit           Hard Limit           Units
        Max cpu time              1800                 unlimited            seconds
        Max stack size            unlimited            unlimited            bytes
        Max open files            1024                 524288               files
        """;

    assertThat(SubmittingProcess.parse(new byte[0], table).limits())
        .isEqualTo(Map.of("stack", -1L, "nofile", 1024L));
  }

  private static Map<String, String> variables(String environ) {
    return SubmittingProcess.parse(environ.getBytes(ISO_8859_1), "").variables();
  }
}
