package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.shell.JobNames;
import java.util.List;

/** Lays the command line over a manifest. It wins over #BSUB lines, and over a restarted job. */
record Overrides(JobOptions options, List<String> solverArguments) {
  private static final int MOST_RANKS = 4096;

  void applyTo(ObjectNode job) {
    ObjectNode spec = job.withObjectProperty("spec");
    computation(spec);
    needs(spec);
    checkpoints(spec);
    life(spec);
    options.env.forEach(
        (name, value) ->
            variable(spec.withArrayProperty("env"), "--env", name).put("value", value));
    options.secretEnv.forEach((name, place) -> secretVariable(spec, name, place));
    options.labels.forEach(
        (key, value) ->
            job.withObject("/metadata/labels")
                .put(Values.labelKey(key), value.isEmpty() ? "" : Values.word("--labels", value)));
  }

  private void computation(ObjectNode spec) {
    if (options.solver != null) {
      spec.put("solverName", JobNames.typed(options.solver));
    }
    if (options.ranks != null) {
      spec.put("ranks", Values.within("--ranks", options.ranks, MOST_RANKS));
    }
    if (!solverArguments.isEmpty()) {
      solverArguments.forEach(spec.putArray("args")::add);
    }
    if (options.postRun != null) {
      String line = Values.like("--post-run", options.postRun, "(?s).*\\S.*", "a command");
      spec.putArray("postRun").add("/bin/sh").add("-c").add(line);
    }
  }

  private void needs(ObjectNode spec) {
    if (options.queue != null) {
      spec.put("queueName", Values.word("--queue", options.queue));
    }
    if (options.runTime != null) {
      spec.put("runTime", Values.duration("--run-time", options.runTime));
    }
    if (options.memoryPerRank != null) {
      String size = Values.size("--memory-per-rank", options.memoryPerRank);
      spec.withObjectProperty("requires").put("memoryPerRank", size);
    }
    if (options.scratch != null) {
      spec.withObjectProperty("requires").put("scratch", Values.size("--scratch", options.scratch));
    }
    if (options.hosts != null) {
      String hosts =
          switch (options.hosts) {
            case ANY -> "Any";
            case DEDICATED -> "Dedicated";
            case DESKTOPS -> "Desktops";
          };
      spec.withObjectProperty("placement").put("hosts", hosts);
    }
  }

  private void checkpoints(ObjectNode spec) {
    if (options.checkpointEvery != null) {
      String every = Values.duration("--checkpoint-every", options.checkpointEvery);
      spec.withObjectProperty("checkpoint").put("every", every);
    }
    if (options.checkpointSignal != null) {
      String signal = Values.signal("--checkpoint-signal", options.checkpointSignal);
      spec.withObjectProperty("checkpoint").put("mode", "Self").put("signal", signal);
    }
    if (options.checkpoint != null) {
      String mode =
          switch (options.checkpoint) {
            case AUTO -> "Auto";
            case SELF -> "Self";
            case NONE -> "None";
          };
      spec.withObjectProperty("checkpoint").put("mode", mode);
    }
  }

  private void life(ObjectNode spec) {
    if (options.suspend) {
      spec.put("suspend", true);
    }
    if (options.keep) {
      spec.put("ttlSecondsAfterFinished", -1);
    }
  }

  private static void secretVariable(ObjectNode spec, String name, String place) {
    Values.like(
        "--secret-env",
        place,
        "[^/]+/[-._A-Za-z0-9]+",
        "a Secret and its key, such as portal/token");
    int slash = place.indexOf('/');
    variable(spec.withArrayProperty("secretEnv"), "--secret-env", name)
        .put("secretName", JobNames.typed(place.substring(0, slash)))
        .put("key", place.substring(slash + 1));
  }

  /** Adds a variable, in place of any of that name. */
  private static ObjectNode variable(ArrayNode all, String option, String name) {
    Values.like(option, name, "[A-Za-z_][A-Za-z0-9_]*", "a name of letters, digits and _");
    all.removeIf((JsonNode variable) -> variable.path("name").asText().equals(name));
    return all.addObject().put("name", name);
  }
}
