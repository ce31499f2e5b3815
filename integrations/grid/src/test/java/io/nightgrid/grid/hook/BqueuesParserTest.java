package io.nightgrid.grid.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.grid.GatewayFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class BqueuesParserTest {
  private final String output = Files.readString(GatewayFixtures.BQUEUES);

  BqueuesParserTest() throws IOException {}

  @Test
  void openBatchQueuesComeWithTheirMaximaAndNotTheirDefaults() {
    assertThat(brief(output))
        .containsExactly(
            "grid_8nm PT8M PT24M",
            "grid_1nh PT1H PT3H",
            "grid_8nh PT8H PT16H",
            "grid_1nd PT24H PT36H",
            "grid_1nw PT168H PT252H",
            "local null null");
  }

  @Test
  void lineEndsAndBlankLinesMakeNoDifference() {
    assertThat(brief(output.replace("\n", " \r\n\r\n"))).isEqualTo(brief(output));
  }

  @Test
  void outputThatIsNotUnderstoodIsNeverTakenForNoLimit() {
    assertThatThrownBy(() -> brief(output.replace("480.0 min", "480,0 min")))
        .hasMessageContainingAll("grid_8nh", "CPULIMIT");
    assertThatThrownBy(() -> brief(output.replace("Closed:Inact", "?")))
        .hasMessageContainingAll("retired", "STATUS");
    assertThatThrownBy(() -> brief("batch system daemon not responding"))
        .hasMessageContaining("no queue");
  }

  private static List<String> brief(String output) {
    return BqueuesParser.parseOpenQueues(output).stream()
        .map(queue -> queue.name() + " " + queue.maxCpuTime() + " " + queue.maxRunTime())
        .toList();
  }
}
