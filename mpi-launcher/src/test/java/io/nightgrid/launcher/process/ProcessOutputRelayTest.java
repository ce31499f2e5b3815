package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessOutputRelayTest {
  @Test
  void outputForAUsersFileReachesItAndTheStoredLogButNotTheStatus(@TempDir Path folder)
      throws Exception {
    var source = new ByteArrayInputStream("TOKEN=abc\n".getBytes(UTF_8));
    var stored = new ArrayList<String>();

    var relay =
        ProcessOutputRelay.start(source, new UserOutputFile(folder.resolve("out")), stored::add);

    assertThat(relay.awaitTail()).isEmpty();
    assertThat(folder.resolve("out")).hasContent("TOKEN=abc");
    assertThat(stored).containsOnlyOnce("TOKEN=abc");
  }
}
