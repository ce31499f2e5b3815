package io.nightgrid.launcher.dialect.lammps.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lammps.LammpsInput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstrumentedLammpsScriptTest {
  @Test
  void haltOfTheInputAlwaysAnnouncesItself(@TempDir Path folder) throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("in"),
            """
        variable reached equal step
        fix limit all halt 10 v_reached >= 50 message no # quiet
        run 100
        """);

    var commands = LammpsInput.read(folder, file, List.of()).commands();
    List<String> lines = new InstrumentedLammpsScript(commands, false).lines();

    // One line defines the fix, and the other records it for a resume.
    assertThat(lines)
        .filteredOn(line -> line.contains("fix limit"))
        .hasSize(2)
        .allMatch(line -> line.contains("message no message yes"));
  }
}
