package io.nightgrid.protocol.order;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.wire.WireFormatException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SubmitterEnvironmentTest {
  @Test
  void largeEnvironmentArrivesWholeButForWhatBelongsToTheSessionOrAnOuterJob()
      throws WireFormatException {
    var portable =
        Map.of("BASH_FUNC_module%%", "() { eval \"$1\"\n}", "HOME", "/home/é", "X", noise(90_000));
    var all = new HashMap<>(portable);
    all.putAll(Map.of("DISPLAY", ":0", "SSH_AUTH_SOCK", "/s", "SLURM_JOB_ID", "7", "TMPDIR", "/t"));

    var launcher = new HashMap<String, String>();
    environmentOf(all)
        .toSecretData()
        .forEach(
            (key, value) -> launcher.put(OrderSecretVariables.environmentVariable(key), value));

    assertThat(launcher).hasSizeGreaterThan(1);
    assertThat(launcher.values())
        .allMatch(value -> value.length() <= OrderSecretVariables.MAX_VALUE_BYTES);
    assertThat(SubmitterEnvironment.read(launcher).orElseThrow().variables()).isEqualTo(portable);
  }

  @Test
  void environmentThatNoSecretCanCarryIsRefusedWithTheRemedy() {
    assertThatThrownBy(environmentOf(Map.of("X", noise(300_000)))::toSecretData)
        .hasMessageContaining("may take 256. Unset its largest variables.");
  }

  private static SubmitterEnvironment environmentOf(Map<String, String> variables) {
    var text = new StringBuilder();
    variables.forEach((name, value) -> text.append(name + "=" + value + "\0"));
    return SubmitterEnvironment.of(text.toString().getBytes(ISO_8859_1));
  }

  private static String noise(int length) {
    byte[] bytes = new byte[length];
    new Random(1).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }
}
