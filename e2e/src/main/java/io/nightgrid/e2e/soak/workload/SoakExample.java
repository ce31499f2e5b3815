package io.nightgrid.e2e.soak.workload;

import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A workload's inputs, and what each of its steps leaves when it is run without Nightgrid.
 *
 * @param plainOutputs a folder for each step, which holds its outputs alone
 */
record SoakExample(SoakWorkload workload, Path inputs, List<Path> plainOutputs) {
  static SoakExample prepare(SoakWorkload workload, SoakCluster cluster, SoakEngineerShell shell) {
    Path inputs = cluster.sandbox().publicFolder("inputs-" + workload.label());
    // The engineer may not be allowed into the checkout.
    var write = new ProcessBuilder("sh", "-ec", workload.writeInputs()).directory(inputs.toFile());
    write.environment().put("CHECKOUT", CheckoutPaths.file("").toString());
    ForegroundProcess.run(write, "").orFail();
    LocalJobUser.current().own(inputs);

    var outputs = new ArrayList<Path>();
    Path previous = inputs;
    for (SoakWorkload.Step step : workload.steps()) {
      Path plain =
          cluster.batch().folder("plain-%s-%d".formatted(workload.label(), outputs.size()));
      String run = "PREVIOUS=%s\ncp %s/* .\n%s\nrm $(ls %2$s)";
      shell.run(plain, run.formatted(previous, inputs, step.runPlainly())).orFail();
      outputs.add(plain);
      previous = plain;
    }
    return new SoakExample(workload, inputs, List.copyOf(outputs));
  }
}
