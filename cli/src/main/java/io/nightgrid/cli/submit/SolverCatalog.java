package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.protocol.order.OrderSizeLimit;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The site's Solvers.
 *
 * @param specs by name; null if they aren't known, which leaves the choice to the operator
 */
record SolverCatalog(@Nullable Map<String, JsonNode> specs) {
  static final SolverCatalog UNKNOWN = new SolverCatalog(null);

  /** Someone who may submit but not list Solvers can still submit. */
  static SolverCatalog of(Kubectl kubectl) {
    try {
      var specs = new TreeMap<String, JsonNode>();
      for (JsonNode solver : kubectl.json("", "get", "solvers.nightgrid.io").path("items")) {
        specs.put(solver.at("/metadata/name").asText(), solver.path("spec"));
      }
      return new SolverCatalog(specs);
    } catch (CommandException e) {
      if (String.valueOf(e.getMessage()).contains("(Forbidden)")) {
        return UNKNOWN;
      }
      throw e;
    }
  }

  /** Names the job's Solver, so that a later change of the default can't reach it in the queue. */
  void choose(ObjectNode spec) {
    if (specs == null) {
      return;
    }
    if (!spec.has("solverName")) {
      List<String> defaults =
          specs.entrySet().stream()
              .filter(solver -> solver.getValue().path("default").asBoolean())
              .map(Map.Entry::getKey)
              .toList();
      if (defaults.size() != 1) {
        throw refuse("This site has no single default Solver.", specs);
      }
      spec.put("solverName", defaults.get(0));
    }
    if (!specs.containsKey(spec.path("solverName").asText())) {
      throw refuse("There is no Solver " + spec.path("solverName").asText() + ".", specs);
    }
  }

  /** Returns the spec of the job's Solver, if it is known. */
  private Optional<JsonNode> solverOf(JsonNode spec) {
    return Optional.ofNullable(specs).map(all -> all.get(spec.path("solverName").asText()));
  }

  /** Refuses a job that no pod could be started for. */
  void checkOrderSize(JsonNode spec) {
    Optional<String> problem =
        OrderSizeLimit.problem(spec, solverOf(spec).orElse(MissingNode.getInstance()));
    if (problem.isPresent()) {
      throw new CommandException(ExitCode.REFUSED, problem.get());
    }
  }

  Optional<SolverCapabilities> capabilities(JsonNode spec) {
    return solverOf(spec).map(SolverCapabilities::of);
  }

  InputFormat inputFormat(JsonNode spec) {
    return capabilities(spec).map(SolverCapabilities::inputFormat).orElse(InputFormat.OTHER);
  }

  private static CommandException refuse(String cause, Map<String, JsonNode> specs) {
    String remedy =
        specs.isEmpty()
            ? " Ask an administrator to add one."
            : " Give --solver one of: " + String.join(", ", specs.keySet()) + ".";
    return new CommandException(ExitCode.REFUSED, cause + remedy);
  }
}
