package io.nightgrid.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.cli.job.SolverSpecView;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.submit.options.JobInputOptions;
import io.nightgrid.kubectl.ApiJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointSupportCheckTest {
  private static final SolverCatalog SOLVERS =
      new SolverCatalog(
          Map.of(
              "lammps", solver("{\"dialect\": \"Lammps\"}"),
              "shell", solver("{\"dialect\": \"Command\"}"),
              "mesher", solver("{\"dialect\": \"Custom\", \"custom\": {}}"),
              "gromacs", solver("{\"dialect\": \"Custom\", \"custom\": {\"checkpoint\": {}}}")));

  private final List<String> notes = new ArrayList<>();

  @TempDir Path folder;

  @Test
  void lammpsLineThatStandsInTheWayIsNamed() throws IOException {
    JobDraft draft = draft("lammps", "units lj\nrun 100\nshell date\nrun 100\n");

    check(draft);

    assertThat(notes).singleElement().asString().contains("in.melt:3", "--run-time");
    assertThat(draft.specTree().at("/checkpoint/mode").asText()).isEqualTo("None");
  }

  @Test
  void jobsThatCheckpointGetNoNote() throws IOException {
    JobDraft script = draft("shell", "");
    script.specTree().putObject("checkpoint").put("mode", "Self");

    check(script);
    check(draft("gromacs", ""));
    check(draft("lammps", "units lj\nrun 100\n"));

    assertThat(notes).isEmpty();
  }

  @Test
  void scriptIsToldHowToSayThatItSavesItself() throws IOException {
    check(draft("shell", ""));

    assertThat(notes).singleElement().asString().contains("--checkpoint self", "dedicated hosts");
  }

  @Test
  void whatTheSolverCannotDoIsRefused() throws IOException {
    JobDraft self = draft("mesher", "");
    self.specTree().putObject("checkpoint").put("mode", "Self");
    JobDraft restart = draft("gromacs", "");
    restart.specTree().putObject("restartFrom").put("jobName", "first");

    assertThatThrownBy(() -> check(self)).hasMessageContaining("Solver mesher runs no script");
    assertThatThrownBy(() -> check(restart)).hasMessageContaining("--restart-from needs");
  }

  private JobDraft draft(String solver, String text) throws IOException {
    Path input = Files.writeString(folder.resolve("in.melt"), text);
    var draft = new JobDraft(JobDraft.blank(), "melt", folder, input);
    draft.specTree().put("solverName", solver).put("input", "in.melt");
    return draft;
  }

  private void check(JobDraft draft) {
    var inputs = new InputListBuilder(new JobInputOptions(), SOLVERS, List.of(draft), notes::add);
    new CheckpointSupportCheck(SOLVERS, inputs, notes::add).applyTo(draft);
  }

  private static SolverSpecView solver(String spec) {
    return SolverSpecView.of(ApiJson.read(spec));
  }
}
