package io.nightgrid.launcher.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.protocol.order.LsDynaOrder;
import io.nightgrid.protocol.order.SolverOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The MPI program that stands in for LS-DYNA, installed for one test. */
final class LsDynaStandIn {
  /** Settings under which a checkpoint takes a moment, and only comes when a test asks. */
  private static final Map<String, Object> QUICK =
      Map.of("settleTime", "0s", "firstCheckpointAfter", "1h", "switchTimeout", "1m");

  private static byte[] compiled;

  private final TestJob job;
  private final Path executable;
  private final Map<String, Object> settings = new HashMap<>(QUICK);
  private final Map<String, String> variables = new HashMap<>();

  /** Makes this the job's solver, with the input {@code main.k}. */
  LsDynaStandIn(TestJob job) throws Exception {
    this.job = job;
    this.executable = TestJob.open(job.base.resolve("solver")).resolve("mppdyna");
    TestJob.open(Files.write(executable, program(job.base)));
    job.input = "main.k";
    Files.writeString(beside("lstc_qkill"), "#!/bin/sh\necho \"$1\" >>\"${0%/*}/released\"\n");
    TestJob.open(beside("lstc_qkill"));
    install();
  }

  private static synchronized byte[] program(Path folder) throws Exception {
    if (compiled == null) {
      Path source = TestJob.CHECKOUT.resolve("mpi-launcher/src/test/c/standin.c");
      run(folder, "mpicc", "-o", "compiled", source.toString());
      compiled = Files.readAllBytes(folder.resolve("compiled"));
    }
    return compiled;
  }

  /** Returns a deck that ends at the given cycle. */
  static String deck(int cycles, String... cards) {
    return "*KEYWORD\n*CONTROL_TERMINATION\n%s\n%s\n*END\n"
        .formatted(cycles / 1000.0, String.join("\n", cards));
  }

  Path beside(String name) {
    return executable.resolveSibling(name);
  }

  /** Changes one of the Solver's {@code lsDyna} settings. */
  LsDynaStandIn set(String setting, Object value) {
    settings.put(setting, value);
    return install();
  }

  /** Switches on one of the behaviours that the program's source lists. */
  LsDynaStandIn behave(String name, Object value) {
    variables.put("STANDIN_" + name, value.toString());
    return install();
  }

  /** Keeps the run from its last cycle until {@link #openGate}. */
  LsDynaStandIn gate() {
    return behave("GATE", beside("gate"));
  }

  void openGate() throws IOException {
    Files.createFile(beside("gate"));
  }

  private LsDynaStandIn install() {
    var json = new ObjectMapper();
    ObjectNode fields = json.valueToTree(LsDynaOrder.DEFAULTS);
    settings.forEach((name, value) -> fields.set(name, json.valueToTree(value)));
    LsDynaOrder lsDyna = json.convertValue(fields, LsDynaOrder.class);
    job.solver =
        new SolverOrder(
            "r13",
            "LsDyna",
            executable.toString(),
            TestJob.OPEN_MPI,
            variables,
            List.of(),
            List.of(),
            lsDyna,
            null);
    return this;
  }

  /** Returns the plot file of an uninterrupted run under bare mpirun. */
  Path reference(int ranks, String deck) throws Exception {
    Path folder = Files.createTempDirectory(job.base, "reference");
    Files.writeString(folder.resolve("flat.k"), deck);
    String mpirun = "mpirun --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1";
    run(folder, "sh", "-c", mpirun + " -np " + ranks + " \"$0\" i=flat.k", executable.toString());
    assertThat(folder.resolve("d3plot")).isNotEmptyFile();
    return folder.resolve("d3plot");
  }

  private static void run(Path folder, String... command) throws Exception {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
