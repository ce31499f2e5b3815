package io.nightgrid.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.SolverSpecView;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.protocol.order.OrderSizeLimit;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The site's Solvers.
 *
 * @param specs by name; null if they aren't known, which leaves the choice to the operator
 */
record SolverCatalog(@Nullable Map<String, SolverSpecView> specs) {
  static final SolverCatalog UNKNOWN = new SolverCatalog(null);

  /** Someone who may submit but not list Solvers can still submit. */
  static SolverCatalog of(Kubectl kubectl) {
    try {
      var specs = new TreeMap<String, SolverSpecView>();
      for (JsonNode solver : kubectl.json("", "get", ApiKind.SOLVER.resource()).path("items")) {
        specs.put(ObjectMetadata.of(solver).name(), SolverSpecView.of(solver.path("spec")));
      }
      return new SolverCatalog(specs);
    } catch (KubectlException e) {
      if (e.hasReason("Forbidden")) {
        return UNKNOWN;
      }
      throw e;
    }
  }

  /** Names the job's Solver, so that a later change of the default can't reach it in the queue. */
  void choose(JobDraft draft) {
    if (specs == null) {
      return;
    }
    if (draft.spec().solverName() == null) {
      List<String> defaults =
          specs.entrySet().stream()
              .filter(solver -> solver.getValue().spec().preselected())
              .map(Map.Entry::getKey)
              .toList();
      if (defaults.size() != 1) {
        throw refuse("This site has no single default Solver.", specs);
      }
      draft.specTree().put("solverName", defaults.get(0));
      refuseScriptAsDeck(draft);
    }
    if (solverOf(draft).isEmpty()) {
      throw refuse("There is no Solver " + draft.spec().solverName() + ".", specs);
    }
  }

  /** A script without directives looks like any other input, and nobody means it for a solver. */
  private void refuseScriptAsDeck(JobDraft draft) {
    Path input = draft.input();
    if (input != null
        && capabilities(draft).filter(solver -> !solver.runsOwnPrograms()).isPresent()
        && startsWithShebang(input)) {
      throw CommandException.refused(
          "%s is a script, and the default Solver, %s, would read it as its input. Add a line such as #SBATCH -n 1 to run it as a batch job, or give --solver."
              .formatted(input, draft.spec().solverName()));
    }
  }

  private static boolean startsWithShebang(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(16), UTF_8).matches("(?s)\uFEFF?\\s*#! ?/.*");
    } catch (IOException folderOrYetToBeMade) {
      return false;
    }
  }

  private Optional<SolverSpecView> solverOf(JobDraft draft) {
    return Optional.ofNullable(specs)
        .map(all -> all.get(Objects.toString(draft.spec().solverName(), "")));
  }

  /** Refuses a job that no pod could be started for. */
  void checkOrderSize(JobDraft draft) {
    JsonNode solver = solverOf(draft).map(SolverSpecView::json).orElse(MissingNode.getInstance());
    Optional<String> problem = OrderSizeLimit.problem(draft.specTree(), solver);
    if (problem.isPresent()) {
      throw CommandException.refused(problem.get());
    }
  }

  Optional<SolverCapabilities> capabilities(JobDraft draft) {
    return solverOf(draft).map(SolverSpecView::capabilities);
  }

  Optional<InputFormat> formatOf(JobDraft draft) {
    return capabilities(draft).map(SolverCapabilities::inputFormat);
  }

  private static CommandException refuse(String cause, Map<String, SolverSpecView> specs) {
    String remedy =
        specs.isEmpty()
            ? " Ask an administrator to add one."
            : " Give --solver one of: " + String.join(", ", specs.keySet()) + ".";
    return CommandException.refused(cause + remedy);
  }
}
