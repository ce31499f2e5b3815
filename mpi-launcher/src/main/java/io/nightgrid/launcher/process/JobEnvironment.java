package io.nightgrid.launcher.process;

import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.OrderSecretVariables;
import io.nightgrid.protocol.order.RunOrder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The variables of a job's processes on one host.
 *
 * @param base for MPI's own processes, and inherited by the ranks
 * @param ranks set over the base for the ranks alone, so a job's PATH, say, can't break MPI
 */
public record JobEnvironment(Map<String, String> base, Map<String, String> ranks) {
  public static JobEnvironment of(
      RunOrder order, Map<String, String> inherited, Path scratch, String input) {
    var base = new TreeMap<>(inherited);
    // These are for the launcher alone.
    base.remove(PodContract.ORDER_VARIABLE);
    base.keySet().removeIf(OrderSecretVariables::isSecret);
    base.remove("JAVA_HOME", System.getProperty("java.home"));
    base.putAll(withoutReserved(order.solver().env(), inherited));
    base.put(PodContract.SCRATCH_VARIABLE, scratch.toString());
    // Without it, Open MPI warns of a user who has no login shell.
    base.putIfAbsent("SHELL", "/bin/sh");
    base.put("HOME", home(scratch).toString());
    base.put("TMPDIR", tmp(scratch).toString());

    var ranks = new TreeMap<String, String>();
    order.solver().env().entrySet().stream()
        .filter(variable -> variable.getKey().matches("HOME|TMPDIR"))
        .forEach(variable -> ranks.put(variable.getKey(), variable.getValue()));
    var own = new TreeMap<>(order.job().env());
    for (String name : order.job().secretEnv().keySet()) {
      Optional.ofNullable(inherited.get(OrderSecretVariables.variableFor(name)))
          .ifPresent(value -> own.put(name, value));
    }
    ranks.putAll(withoutReserved(own, inherited));
    String folder = order.job().storage().path();
    if (folder != null) {
      ranks.put("NIGHTGRID_JOB_DIR", folder);
    }
    ranks.put("NIGHTGRID_ATTEMPT", Integer.toString(order.job().attempt()));
    if (!input.isEmpty()) {
      ranks.put("NIGHTGRID_INPUT", input);
    }
    return new JobEnvironment(base, ranks);
  }

  public Map<String, String> baseOver(Map<String, String> defaults) {
    var variables = new TreeMap<>(defaults);
    variables.putAll(base);
    return variables;
  }

  /** The agent finds a pod's processes by a variable that they inherit, so none may change it. */
  private static Map<String, String> withoutReserved(
      Map<String, String> variables, Map<String, String> inherited) {
    var allowed = new TreeMap<>(variables);
    allowed.keySet().removeIf(name -> name.startsWith("NIGHTGRID_") && inherited.containsKey(name));
    return allowed;
  }

  /**
   * Says whether a variable has a value of its own in each pod, by which its processes are found.
   */
  public static boolean identifiesPod(String name) {
    return name.equals(ChildProcessTracker.MARKER)
        || (name.startsWith("NIGHTGRID_") && System.getenv(name) != null);
  }

  public static Path home(Path scratch) {
    return scratch.resolve("home");
  }

  public static Path tmp(Path scratch) {
    return scratch.resolve("tmp");
  }
}
